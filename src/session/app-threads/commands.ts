/** What a user can do with an application's threads: list them, import one, and apply the cursor to it. */
import { resolve } from "node:path";
import { isPython } from "../../project/target";
import type { ResponseBodies } from "../../protocol/client/requests";
import { GRAPH_SOURCE } from "../../protocol/names";
import type { SourceChange } from "../../protocol/client/app-threads";
import { Thread } from "../../store/thread";
import { sessionErrors } from "../errors";
import type { Session } from "../session";
import { AppendixBuilder } from "./appendix";
import { nameOf, sourceErrors } from "./errors";
import { FileSource } from "./file-source";
import { GraphSource } from "./graph-source";
import { recordCopy } from "./import";
import { changeOf } from "./preview";
import { copyThread, listThreads, type Source, type SourceCopy } from "./thread-source";

async function sourceOf({ graph }: Session, given: string): Promise<Source> {
  const runner = await graph.runner();
  const { cwd, file } = graph.project;
  if (given !== GRAPH_SOURCE)
    return new FileSource(resolve(cwd, given), runner, isPython(file) ? "Python" : "JavaScript");
  if (!graph.description.hasCheckpointer) throw sourceErrors.noCheckpointer();
  return new GraphSource(runner);
}

export async function sourceThreads(
  session: Session,
  given: string,
): Promise<ResponseBodies["langgraph/sourceThreads"]> {
  return listThreads(await sourceOf(session, given));
}

/** For the launch's `importFrom`. It needs no `threadId` where the source has one thread. */
export async function importAtLaunch(session: Session): Promise<void> {
  const { importFrom, threadId } = session.launch;
  if (importFrom === undefined) return;
  const source = await sourceOf(session, importFrom);
  const ids = threadId === undefined ? (await listThreads(source)).threads.map(({ id }) => id) : [threadId];
  if (ids.length !== 1) throw sourceErrors.whichThread(source.name, ids);
  await importFromSource(session, source, ids[0]!);
}

export async function importThread(session: Session, given: string, id: string): Promise<void> {
  session.stoppedScene();
  await importFromSource(session, await sourceOf(session, given), id);
  session.rest();
}

async function importFromSource(session: Session, source: Source, id: string): Promise<void> {
  const { store, graph } = session.thread;
  const copy = await copyThread(source, id);
  const thread = id === session.thread.id ? session.thread : new Thread(store, graph, id);
  thread.refresh();
  if (copy) {
    try {
      const news = await merge(session, thread, source, copy);
      if (news) session.tell(news);
    } finally {
      if (thread !== session.thread) thread.release();
    }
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
  session.useThread(store, id);
}

/** With nothing new in the source, the thread stays where the user left it. Returns what to tell them. */
async function merge(session: Session, thread: Thread, source: Source, copy: SourceCopy): Promise<string | undefined> {
  const { shape } = session.graph.description;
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
  const had = thread.checkpoints.size;
  await thread.write(async () => {
    if (isNew) await recordCopy(thread, shape, copy);
    thread.setDetails({ importedFrom: source.name, sourceMark: copy.mark });
  });
  if (!isNew) return undefined;
  const gone = written
    .flatMap((channel) => /^branch:to:(.*)$/.exec(channel)?.[1] ?? [])
    .filter((node) => !shape.nodes.some(({ name }) => name === node));
  return [
    `Imported ${thread.checkpoints.size - had} checkpoints of thread ${thread.id} from ${nameOf(source.name)}.`,
    had > 0 && "The branches that were here are kept, and the cursor is at the source's newest checkpoint.",
    unknown.length > 0 && `It has keys that this graph lacks, which are not shown: ${unknown.join(", ")}.`,
    gone.length > 0 && `It waits at nodes that this graph lacks: ${gone.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export async function applyToSource(session: Session, preview = false): Promise<SourceChange> {
  const { thread } = session.stoppedScene();
  if (thread.details.importedFrom === undefined) throw sourceErrors.notImported();
  // What is applied must also be recorded here, so no other session may be writing the thread.
  if (!preview) thread.claim();
  const source = await sourceOf(session, thread.details.importedFrom);
  const copy = await copyThread(source, thread.id);
  if (!copy || copy.mark !== thread.details.sourceMark) throw sourceErrors.movedOn(source.name, thread.id);
  if (copy.unread.length > 0) throw sourceErrors.wouldLose(copy.unread);

  const scene = session.scene();
  const stateless = scene.position.find(({ checkpoint }) => checkpoint.stateless)?.checkpoint;
  if (stateless) throw sessionErrors.stateless(stateless.graphPath.at(-1)!);
  const change = changeOf(scene, source.name, copy);
  const appendix = await new AppendixBuilder(thread, await session.graph.runner(), copy).build(scene.position);
  if (preview) return change;

  if (!change.isEmpty) {
    if (!(await source.append(appendix))) throw sourceErrors.movedOn(source.name, thread.id);
    session.tell(`Applied to thread ${thread.id} in ${nameOf(source.name)}.`);
    const applied = await copyThread(source, thread.id);
    if (applied) await merge(session, thread, source, applied);
    session.useThread(thread.store, thread.id);
  }
  session.stopAt(session.status().cursorId, { reason: "goto" });
  return change;
}
