/** Finds what a step or an edit has newly got wrong. */
import { START } from "../protocol/names";
import type { Hash } from "../protocol/values";
import type { CheckpointRecord, Execution } from "../store/records";
import type { Thread } from "../store/thread";
import type { Values } from "../store/values";
import { changedKeys } from "./inspect/changes";
import { firstLossyIn, lossMessage } from "./inspect/lossy";
import { pathText } from "./inspect/tree";
import { newProblems } from "./pairing/findings";
import { waitingIn, type Moment } from "./pairing/waiting-calls";
import type { Shapes } from "./shapes";
import { taskIn } from "./task-index";

type Found = CheckpointRecord["findings"][number];

const LONGEST_PATH = 12;
const SHORTENED_PATH = 3;

/** `via` is the execution that made the checkpoint. */
export function findingsOf(thread: Thread, shapes: Shapes, moment: Moment, via?: Execution): Found[] {
  const { values } = thread;
  const { parentId, graphPath, state: after } = moment;
  const before = parentId === null ? {} : thread.checkpoint(parentId).state;
  const tasks = via?.tasks ?? [];
  const found: Found[] = (via?.mutations ?? []).map(({ key, taskIds }) => {
    const names = [...new Set(taskIds.flatMap((taskId) => taskIn(tasks, taskId)?.name ?? []))];
    const who = names.map((name) => `"${name}"`).join(" or ");
    const message = `${who} changed "${key}" in place, which no write records. Return a new value instead.`;
    return { kind: "mutation", key, node: names[0], message };
  });
  const changed = new Set(changedKeys(values, before, after));
  for (const key of Object.keys(after)) {
    // A step can also go past the tools, and leave the calls of an unchanged conversation behind.
    if (before[key] === after[key] && !waitingIn(values, after[key])) continue;
    const node = tasks.find(({ update }) => update?.some(([written]) => written === key))?.name;
    const news = [
      ...(changed.has(key) ? newlyLossy(values, key, before[key], after[key]) : []),
      ...newProblems(thread, shapes, moment, key).map((message): Found => ({ kind: "unpaired-tool-call", message })),
    ];
    found.push(...news.map((finding) => ({ ...finding, key, node: node === START ? undefined : node })));
  }
  return found.map((finding) => ({
    ...finding,
    source: finding.node === undefined ? undefined : shapes.node(graphPath, finding.node)?.source,
  }));
}

/** One finding for a key, when it first holds such a value. */
function newlyLossy(values: Values, key: string, before?: Hash, after?: Hash): Found[] {
  const lossy = after === undefined ? undefined : firstLossyIn(values, after);
  if (!lossy || (before !== undefined && firstLossyIn(values, before))) return [];
  const isDeep = lossy.path.length > LONGEST_PATH;
  const path = pathText([key, ...lossy.path.slice(0, isDeep ? SHORTENED_PATH : undefined)]);
  return [{ kind: "lossy-value", path, message: lossMessage(isDeep ? `${path}…` : path, lossy.tag) }];
}
