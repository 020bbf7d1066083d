/** The questions that clients ask about one checkpoint or two, each answered from the store. */
import type { Call } from "../../protocol/client/calls";
import { mistakeOf, type Finding } from "../../protocol/client/findings";
import type { HistoryEntry } from "../../protocol/client/history";
import type { RequestArguments, ResponseBodies } from "../../protocol/client/requests";
import type { TurnView } from "../../protocol/client/turns";
import type { ValuePath } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import { plainJson } from "../../protocol/typed-json";
import type { Json, JsonObject, Value } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import { shown } from "../../values/forms";
import { positionIn, unedited, wayBack } from "../position";
import { checkpointOf, stateHashes, type Scene } from "../scene";
import { briefCallView, callsOf, callView } from "./calls";
import { changesBetween, differencesBetween } from "./changes";
import { historyEntry } from "./history";
import { originOf } from "./origin";
import { refuseOversize } from "./oversize";
import { withDifferences } from "./differences";
import { briefTaskViews, findingsAt, shownKey, shownState } from "./state";
import { tableOf, type TablePage } from "./table";
import { childCount, childrenOf, paged, rowOf, stateRows, valueAt, type Page } from "./tree";
import { unsavedAt, unsavedRows } from "./unsaved";

function shownAt(scene: Scene, path: ValuePath, values = scene.thread.values): Value {
  const { thread, position } = scene;
  return valueAt(values, stateHashes(scene), path, unsavedAt(thread, position.at(-1)).fields);
}

export function children(
  scene: Scene,
  { path, ...page }: Page & { path: ValuePath },
): ResponseBodies["langgraph/children"] {
  const values = scene.thread.values.brief;
  if (path.length === 0) {
    const rows = [...stateRows(values, stateHashes(scene)), ...unsavedRows(scene.thread, scene.position.at(-1))];
    return { total: rows.length, rows: paged(rows, page) };
  }
  const parent = shownAt(scene, path, values);
  return {
    total: childCount(values, parent),
    rows: childrenOf(values, parent, page).map((child) => rowOf(values, child)),
  };
}

export function table(scene: Scene, asked: TablePage): ResponseBodies["langgraph/table"] {
  const { values } = scene.thread;
  return tableOf(values, shownAt(scene, asked.path), asked);
}

/** A whole key and a whole message are as in `langgraph/state`, with their ids. */
export function value(scene: Scene, { path, spelled }: { path: ValuePath; spelled?: boolean }): Json {
  const { values } = scene.thread;
  const state = stateHashes(scene);
  const [key, index] = path;
  if (key === undefined) return shownState(scene, spelled);
  const found = shownAt(scene, path);
  if (!Object.hasOwn(state, key)) return shown(found, values.read, spelled);
  if (index === undefined) return shownKey(values, String(key), state[key]!, {}, spelled);
  if (path.length > 2 || !values.items(state[key])) return shown(found, values.read, spelled);
  return (shownKey(values, String(key), state[key]!, { start: Number(index), count: 1 }, spelled) as Json[])[0]!;
}

export function stepChanges(scene: Scene, detailed = false): ResponseBodies["langgraph/changes"] {
  if (scene.position.length === 0) return { changes: [], tasks: [] };
  const { thread } = scene;
  const { parentId, state, via, graphPath } = checkpointOf(scene);
  const tasks = via === undefined ? [] : thread.execution(via).tasks.filter(({ name }) => name !== START);
  const before = parentId === null ? {} : thread.checkpoint(parentId).state;
  const changes = changesBetween(thread.values, before, state);
  return {
    changes: detailed ? withDifferences(thread.values, changes, before, state) : changes,
    tasks: briefTaskViews(scene, tasks, graphPath, detailed),
  };
}

export function comparison(from: Scene, to: Scene, detailed = false): ResponseBodies["langgraph/compare"] {
  const [before, after] = [stateHashes(from), stateHashes(to)];
  const changes = differencesBetween(to.thread.values, before, after, from.thread.id === to.thread.id);
  return { changes: detailed ? withDifferences(to.thread.values, changes, before, after) : changes };
}

export function origin(scene: Scene, of: RequestArguments<"langgraph/origin">): ResponseBodies["langgraph/origin"] {
  return originOf(scene.thread, checkpointOf(scene), of);
}

export function calls({ thread, position }: Scene, { pending = false, brief = false }): Call[] {
  const level = position.at(-1);
  const id = pending ? level?.execution?.id : level?.checkpoint.via;
  const made = id === undefined ? [] : callsOf(thread, thread.execution(id));
  if (brief) return made.map((call) => briefCallView(thread, call));
  refuseOversize(
    thread.values,
    made.map(({ name, input, output }) => [`The call of ${name}`, [input, output ?? []].flat()]),
  );
  return made.map((call) => callView(thread, call));
}

export function findings({ thread }: Scene): Finding[] {
  // An edit has a copy of the step that is under way, with its findings. The newest stands for them.
  const listed = new Map<unknown, Finding>();
  for (const record of thread.checkpoints.values()) {
    const keyOf = (at: CheckpointRecord, finding: Finding): string =>
      `${unedited(thread, at).id} ${mistakeOf(finding)}`;
    findingsAt(record, thread.lastExecutionOf(record.id)).forEach((finding, index) => {
      const isPending = index >= record.findings.length;
      if (!isPending && record.via) listed.delete(keyOf(thread.checkpoint(record.parentId!), finding));
      listed.set(isPending ? keyOf(record, finding) : finding, finding);
    });
  }
  return [...listed.values()];
}

export function findingsOnBranch(scene: Scene): Finding[] {
  const { thread, position } = scene;
  const tip = positionIn(thread, thread.position.tip ?? []);
  const way = [...wayBack(thread, position), ...wayBack(thread, tip)].map(({ checkpoint }) => checkpoint);
  const passed = new Set(way.map(({ id }) => id));
  // What an edited checkpoint's pending step did is replaced, but not what made the checkpoint.
  const made = new Set(way.flatMap((checkpoint) => unedited(thread, checkpoint).findings.map(mistakeOf)));
  return findings(scene).filter((finding) => passed.has(finding.checkpointId) || made.has(mistakeOf(finding)));
}

export function turns({ thread }: Scene): TurnView[] {
  return [...thread.turns.values()].map(({ id, input, settings, answers, fingerprint }) => ({
    id,
    startedAt: thread.checkpoint(id).createdAt,
    input: input === undefined ? null : thread.values.shown(input),
    settings: settings && plainJson(settings as JsonObject),
    answers: answers.map(({ executionId, ...answer }) => ({
      ...plainJson(answer),
      checkpointId: thread.execution(executionId).checkpointId,
    })),
    fingerprint,
  }));
}

export function history({ thread, shapes }: Scene): HistoryEntry[] {
  return [...thread.checkpoints.values()].map((record) => historyEntry(thread, shapes, record));
}
