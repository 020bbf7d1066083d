/** Arranges a thread's checkpoints as its story: turns, their steps, and the subgraphs and branches within those. */
import type { HistoryEntry } from "../../../src/protocol/client/history";
import { flatten, isTrouble, itemOf, type Item } from "./item";
import { foldLoops } from "./loops";

export interface Outline {
  items: Item[];
  /** Every item, in the order of the rows. */
  all: Item[];
  byKey: Map<string, Item>;
}

interface Link {
  entry: HistoryEntry;
  /** Its place in the history. */
  order: number;
  /** The place of the newest checkpoint that came of it, in subgraphs too. */
  newest: number;
  /** The newest that came of it in its own graph. */
  last?: Link;
  parent?: Link;
  children: Link[];
  /** The first checkpoints of the subgraphs that the step which made it ran. */
  ran: Link[];
  /** The same, of the step that is pending at it. */
  begun: Link[];
}

function link(entries: HistoryEntry[]): Link[] {
  const links = new Map<string | null | undefined, Link>();
  const all = entries.map((entry, order) => {
    // A subgraph that keeps its state has one line of checkpoints through all its calls.
    const isCall = entry.namespace !== "" && entry.source === "input";
    const parent = isCall ? undefined : links.get(entry.parentId);
    const made: Link = { entry, order, newest: order, parent, children: [], ran: [], begun: [] };
    parent?.children.push(made);
    links.set(entry.id, made);
    return made;
  });
  const roots: Link[] = [];
  for (const each of all.reverse()) {
    const last = (each.last ??= each);
    const above = each.parent ?? links.get(last.entry.outerId);
    if (!above) {
      roots.push(each);
      continue;
    }
    above.newest = Math.max(above.newest, each.newest);
    if (each.parent) above.last = above.last && above.last.order > last.order ? above.last : last;
    else {
      // A step may have run more than once. A subgraph belongs to the first go that ended after it.
      const step = above.children.find(({ entry, order }) => entry.source === "loop" && order > each.newest);
      (step?.ran ?? above.begun).push(each);
    }
  }
  return roots.reverse();
}

const branchOf = (first: Link): Item => itemOf({ kind: "branch", entry: first.entry, children: lineFrom(first) });

/** The parts of an item whose nodes ran these subgraphs. A lone one needs no row of its own. */
function inside(nodes: string[], firsts: Link[]): Partial<Item> {
  if (firsts.length === 0) return {};
  const callOf = ({ entry }: Link): string => `${entry.namespace} ${entry.parentId}`;
  const oldestFirst = firsts.toSorted((one, other) => one.order - other.order);
  const latest = new Map(oldestFirst.map((first) => [callOf(first), first]));
  const abandoned = oldestFirst.filter((first) => latest.get(callOf(first)) !== first).map(branchOf);
  const calls = [...latest.values()].map((first) => {
    const { entry } = first;
    return { entry, input: entry.story?.input, graphName: entry.story?.graphName, children: lineFrom(first) };
  });
  if (calls.length === 1 && nodes.length <= 1) {
    const { input, graphName, children } = calls[0]!;
    return { input, graphName, children: [...abandoned, ...children] };
  }
  const subgraphs = calls.map((call) => itemOf({ ...call, kind: "subgraph", nodes: [nodeOf(call.entry)] }));
  return { children: [...abandoned, ...subgraphs] };
}

const nodeOf = ({ graphPath }: HistoryEntry): string => graphPath.slice(graphPath.lastIndexOf("/") + 1);

const isUnfinished = ({ entry, begun }: Link): boolean => begun.length > 0 || !!entry.story?.unfinished;

/** Where the findings of the pending step begin, if that has a row of its own. */
function pendingFrom(at: Link): number {
  const { findings, story } = at.entry;
  return findings.length - ((isUnfinished(at) && story?.pendingFindings) || 0);
}

function stepOf(at: Link): Item {
  const { entry, ran } = at;
  const { nodes, story } = entry;
  const findings = entry.findings.slice(0, pendingFrom(at));
  const happenings = story?.happenings ?? [];
  const quiet = !!story?.bookkeeping && findings.length === 0 && ran.length === 0 && !happenings.some(isTrouble);
  return itemOf({ kind: "step", entry, nodes, happenings, findings, quiet, ...inside(nodes, ran) });
}

function unfinishedAt(at: Link): Item {
  const { entry, begun } = at;
  const findings = entry.findings.slice(pendingFrom(at));
  const { nodes = entry.next, happenings = [] } = entry.story?.unfinished ?? {};
  return itemOf({ kind: "unfinished", entry, nodes, happenings, findings, ...inside(nodes, begun) });
}

/** The way on which the newest work was done. The others hang from it as branches. */
function lineFrom(first: Link): Item[] {
  const items: Item[] = [];
  for (let at: Link | undefined = first; at;) {
    const { children, begun, newest }: Link = at;
    items.push(stepOf(at));
    const goesOnInside = begun.some((call) => call.newest === newest);
    const next: Link | undefined = goesOnInside ? undefined : newestOf(children);
    for (const child of children) if (child !== next) items.push(branchOf(child));
    if (isUnfinished(at)) items.push(unfinishedAt(at));
    at = next;
  }
  return first.entry.namespace === "" ? inTurns(items) : foldLoops(items);
}

function newestOf(links: Link[]): Link | undefined {
  return links.reduce<Link | undefined>((best, each) => (best && best.newest > each.newest ? best : each), undefined);
}

const takesInput = ({ kind, entry }: Item): boolean => kind === "step" && entry.source === "input";

/** A turn's row stands for the checkpoint before its first node. */
function turnOf(items: Item[]): Item {
  const [input, second] = items.filter(({ kind }) => kind === "step") as [Item, Item?];
  const { entry } = second?.entry.source === "loop" && second.nodes.length === 0 ? second : input;
  const key = `turn ${input.entry.id}`;
  return itemOf({ kind: "turn", key, entry, input: input.entry.story?.input, children: foldLoops(items) });
}

function inTurns(items: Item[]): Item[] {
  const groups: Item[][] = [[]];
  for (const item of items) {
    if (takesInput(item)) {
      // A turn that was sent in this one's place stands beside it, and not at the end of the turn before.
      const before = groups.at(-1)!;
      const end = before.findLastIndex(({ kind, children }) => kind !== "branch" || children[0]!.kind !== "turn");
      groups.push(before.splice(end + 1), []);
    }
    groups.at(-1)!.push(item);
  }
  return groups.flatMap((group) => (group[0] && takesInput(group[0]) ? turnOf(group) : foldLoops(group)));
}

/** `entries` are oldest first. */
export function outlineOf(entries: HistoryEntry[]): Outline {
  const items = link(entries).flatMap(lineFrom);
  const all = flatten(items);
  const byKey = new Map<string, Item>();
  for (const item of all) byKey.set(item.key, item);
  return { items, all, byKey };
}

export const stepAt = ({ byKey }: Outline, id: string | undefined): Item | undefined => byKey.get(`step ${id}`);
export const pendingAt = ({ byKey }: Outline, id: string | undefined): Item | undefined =>
  byKey.get(`unfinished ${id}`);

/** The item that shows a checkpoint: the step that failed or asks there, the turn that begins there, or its own. */
export function itemAt(outline: Outline, checkpointId: string | undefined): Item | undefined {
  const [step, unfinished] = [stepAt(outline, checkpointId), pendingAt(outline, checkpointId)];
  if (unfinished?.happenings.length) return unfinished;
  return step?.quiet && step.parent?.kind === "turn" && step.parent.entry === step.entry ? step.parent : step;
}
