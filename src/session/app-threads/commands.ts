/** What a user can do with the threads of an application's checkpointer: list them, import one, and apply the cursor to it. */
import { resolve } from "node:path";
import { isPython } from "../../project/graph-place";
import type { SourceChange } from "../../protocol/client/app-threads";
import type { ResponseBodies } from "../../protocol/client/requests";
import { GRAPH_SOURCE } from "../../protocol/names";
import type { Thread } from "../../store/thread";
import { moveTo } from "../moves";
import { freshRunnerBeside, type Planner, type Planning } from "../plan";
import { checkpointOf, checkResumable } from "../scene";
import type { Target } from "../targets/target";
import { AppendixBuilder, newestIn } from "./appendix";
import { nameOf, sourceErrors } from "./errors";
import { FileSource } from "./file-source";
import { GraphSource } from "./graph-source";
import { recordCopy } from "./import";
import { upgradeCopy } from "./old-formats";
import { changeOf } from "./preview";
import { hasPassedOverUpdate, hasRaced, mayBeRunning } from "./races";
import { copyThread, listThreads, type Source, type SourceCopy } from "./thread-source";

async function sourceOf(target: Target, given: string): Promise<Source> {
  const runner = await target.runner();
  const { cwd, file } = target.project;
  if (given !== GRAPH_SOURCE)
    return new FileSource(resolve(cwd, given), runner, isPython(file) ? "Python" : "JavaScript");
  if (!target.description.hasCheckpointer && !target.project.checkpointer) throw sourceErrors.noCheckpointer();
  return new GraphSource(runner);
}

export async function sourceThreads(target: Target, given: string): Promise<ResponseBodies["langgraph/sourceThreads"]> {
  return listThreads(await sourceOf(target, given));
}

async function copyOf(target: Target, source: Source, { id, values }: Thread): Promise<SourceCopy | undefined> {
  const copy = await copyThread(source, id);
  if (copy) await upgradeCopy(copy, await target.runner(), values);
  return copy;
}

type Importer = Pick<Planning, "target" | "tell">;

/** For the launch's `importFrom`, which needs no `threadId` where the source has one thread. */
export async function onlyThreadOf(target: Target, given: string): Promise<string> {
  const source = await sourceOf(target, given);
  const ids = (await listThreads(source)).threads.map(({ id }) => id);
  if (ids.length !== 1) throw sourceErrors.whichThread(source.name, ids);
  return ids[0]!;
}

/** Copies the application's thread of the same id, or what is new in it. */
export async function importInto(thread: Thread, given: string, session: Importer): Promise<void> {
  const { id } = thread;
  const source = await sourceOf(session.target, given);
  const copy = await copyOf(session.target, source, thread);
  thread.refresh();
  if (copy) {
    const news = await merge(session.target, thread, source, copy);
    if (news) session.tell(news);
    for (const what of copy.unread) session.tell(`Not read as the application has it: ${what}.`);
  } else if (thread.details.importedFrom === source.name) {
    session.tell(`Thread ${id} is no longer in ${nameOf(source.name)}. This is the copy that was imported earlier.`);
  } else {
    const listed = await listThreads(source).catch(() => undefined);
    throw sourceErrors.unknownThread(
      source.name,
      id,
      listed?.threads.map((each) => each.id),
    );
  }
}

/** With nothing new in the source, the thread stays where the user left it. Returns what to tell them. */
export async function merge(
  target: Target,
  thread: Thread,
  source: Pick<Source, "name">,
  copy: SourceCopy,
  recordMore?: () => void,
): Promise<string | undefined> {
  const { shape } = target.description;
  const isNew = thread.details.sourceMark !== copy.mark;
  if (!isNew && thread.details.importedFrom === source.name) return undefined;
  const { channel_values, channel_versions } = copy.head.checkpoint;
  // The runner adds this graph's own keys that have a first value.
  const written = Object.keys(channel_values).filter(
    (key) => key in channel_versions || !shape.stateKeys.includes(key),
  );
  const keys = written.filter((channel) => !/^(__|branch:|join:)/.test(channel));
  const unknown = keys.filter((key) => !shape.stateKeys.includes(key));
  if (unknown.length > 0 && unknown.length === keys.length) {
    throw sourceErrors.otherGraph(thread.id, keys, shape.stateKeys);
  }
  const isUpdateLost = hasPassedOverUpdate(thread, copy);
  const had = thread.checkpoints.size;
  await thread.write(async () => {
    if (isNew) await recordCopy(thread, shape, copy, target.secrets);
    recordMore?.();
    thread.setDetails({ importedFrom: source.name, sourceMark: copy.mark });
  });
  if (!isNew) return undefined;
  const gone = written
    .flatMap((channel) => /^branch:to:(.*)$/.exec(channel)?.[1] ?? [])
    .filter((node) => !shape.nodes.some(({ name }) => name === node));
  return [
    `Imported ${thread.checkpoints.size - had} checkpoints of thread ${thread.id} from ${nameOf(source.name)}.`,
    had > 0 && "The branches that were here are kept, and the cursor is at the source's newest checkpoint.",
    isUpdateLost &&
      "The application has gone on from before the last update of this thread, so it does not have that change.",
    unknown.length > 0 && `It has keys that this graph lacks, which are not shown: ${unknown.join(", ")}.`,
    gone.length > 0 && `It waits at nodes that this graph lacks: ${gone.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function applyToSource(preview = false): Planner<SourceChange> {
  return async (planning) => {
    const { target } = planning;
    const { thread } = planning.scene();
    const { importedFrom } = thread.details;
    if (importedFrom === undefined) throw sourceErrors.notImported();
    const runner = await freshRunnerBeside(planning);
    // What is applied must also be recorded here, so no other session may be writing the thread.
    const scene = preview ? planning.scene() : planning.claimedScene();
    const source = await sourceOf(target, importedFrom);
    const copy = await copyOf(target, source, thread);
    if (!copy || copy.mark !== thread.details.sourceMark) throw sourceErrors.movedOn(source.name, thread.id);
    if (copy.unread.length > 0) throw sourceErrors.wouldLose(copy.unread);
    checkResumable(scene);
    const result = changeOf(scene, source.name, (namespace) => newestIn(copy, namespace)?.checkpoint.id);
    if (mayBeRunning(thread, copy)) {
      result.notices.push(
        "The source's newest step has not ended. If the application is still running it, it will go on without this change.",
      );
    }
    const appendix = await new AppendixBuilder(thread, runner, copy).build(scene.position);
    if (preview) return { do: "nothing", result };
    if (result.isEmpty) return { ...moveTo(checkpointOf(scene).id), result };

    async function commit(): Promise<void> {
      if (!(await source.append(appendix))) throw sourceErrors.movedOn(source.name, thread.id);
      const applied = await copyOf(target, source, thread);
      if (applied && hasRaced(copy!, appendix, applied)) throw sourceErrors.raced(source.name, thread.id);
      planning.tell(`Applied to thread ${thread.id} in ${nameOf(source.name)}.`);
      if (applied) await merge(target, thread, source, applied);
    }
    return { do: "reopen", stop: { reason: "goto" }, commit, result };
  };
}
