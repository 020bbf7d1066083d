/** Finds what a step or an edit has newly got wrong. */
import { START } from "../protocol/names";
import type { Hash } from "../protocol/values";
import type { CheckpointRecord, Execution } from "../store/records";
import type { Values } from "../store/values";
import { conversationItems, entriesOf, isLatest, messageType, pair } from "./conversation";
import { changedKeys, sharedPrefix } from "./inspect/changes";
import { firstLossy } from "./inspect/lossy";
import { pathText } from "./inspect/tree";
import type { Shapes } from "./shapes";

type Found = CheckpointRecord["findings"][number];
type State = CheckpointRecord["state"];

export interface Step {
  graphPath: string[];
  before: State;
  after: State;
  via?: Execution;
}

export function findingsOf(values: Values, shapes: Shapes, step: Step): Found[] {
  const { graphPath, before, after, via } = step;
  const tasks = via?.tasks ?? [];
  const found: Found[] = (via?.mutations ?? []).map(({ key, taskIds }) => {
    const names = [...new Set(taskIds.flatMap((taskId) => tasks.find(({ id }) => id === taskId)?.name ?? []))];
    const who = names.map((name) => `"${name}"`).join(" or ");
    const message = `${who} changed "${key}" in place, which no write records. Return a new value instead.`;
    return { kind: "mutation", key, node: names[0], message };
  });
  for (const key of changedKeys(values, before, after)) {
    const node = tasks.find(({ update }) => update?.some(([written]) => written === key))?.name;
    const news = [
      ...newlyLossy(values, key, before[key], after[key]),
      ...newlyUnpaired(values, key, before[key], after[key]),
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
  const lossy = after === undefined ? undefined : firstLossy(values, values.read(after));
  if (!lossy || (before !== undefined && firstLossy(values, values.read(before)))) return [];
  const path = pathText([key, ...lossy.path]);
  const message = `A checkpoint cannot restore ${path} (${lossy.label}), so it is lost after a restart. Keep plain data in the state.`;
  return [{ kind: "lossy-value", path, message }];
}

function newlyUnpaired(values: Values, key: string, before?: Hash, after?: Hash): Found[] {
  const items = conversationItems(values, after);
  if (!items) return [];
  const earlier = values.items(before) ?? [];
  // Pairing starts afresh at each AI message, so all before the last unchanged one is as it was.
  let start = Math.max(0, sharedPrefix(earlier, items) - 1);
  while (start > 0 && messageType(values.read(items[start]!)) !== "ai") start--;
  const known = unpaired(values, key, earlier.slice(start));
  return [...unpaired(values, key, items.slice(start))]
    .filter(([identity]) => !known.has(identity))
    .map(([, problem]) => ({
      kind: "unpaired-tool-call",
      message: `${problem} Providers refuse this: repair the conversation.`,
    }));
}

function unpaired(values: Values, key: string, items: Hash[]): Map<string, string> {
  const entries = entriesOf(values, items);
  const { exchanges, orphans } = pair(entries);
  const problems = new Map<string, string>();
  for (const exchange of exchanges) {
    for (const { id, name, resultIndex } of exchange.calls) {
      if (resultIndex !== undefined || isLatest(exchange, entries)) continue;
      problems.set(`${entries[exchange.index]!.id} ${id}`, `The tool call ${name} (${id}) in "${key}" has no result.`);
    }
  }
  for (const index of orphans) {
    const { id, fields } = entries[index]!;
    problems.set(id, `The tool result for ${JSON.stringify(fields.tool_call_id)} in "${key}" follows no such call.`);
  }
  return problems;
}
