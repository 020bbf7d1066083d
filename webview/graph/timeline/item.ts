/** The parts that the timeline's outline is made of, and what each adds up to. */
import { distinctFindings, type Finding } from "../../../src/protocol/client/findings";
import type { HistoryEntry } from "../../../src/protocol/client/history";
import type { Happening } from "../../../src/protocol/client/story";
import type { NodePath } from "../../../src/protocol/client/views";
import { pathIn } from "../../../src/protocol/names";

export interface Troubles {
  errors: number;
  findings: number;
  /** Attempts that failed and were made again. */
  retries: number;
}

/** Steps, time and tokens leave other branches out. Troubles do not, so that no fold hides one. */
export interface Sums extends Troubles {
  steps: number;
  durationMs: number;
  tokens: number;
}

export interface Item {
  key: string;
  /**
   * `step` made a checkpoint, and holds the steps of a subgraph that it ran. `unfinished` has made none: it failed,
   * asks, or is inside a subgraph. `subgraph` is one of several that a step ran. `loop` is a cycle's middle rounds.
   */
  kind: "turn" | "step" | "unfinished" | "subgraph" | "loop" | "branch";
  /** Where it takes the cursor. For an item that only holds others, its first checkpoint. */
  entry: HistoryEntry;
  nodes: string[];
  happenings: Happening[];
  findings: Finding[];
  /** It is bookkeeping, and shows only on request or for the cursor. */
  quiet: boolean;
  /** What a turn was sent, or a subgraph was called with. */
  input?: string;
  graphName?: string;
  rounds?: number;
  children: Item[];
  parent?: Item;
  sums: Sums;
}

type Parts = Pick<Item, "kind" | "entry"> & Partial<Omit<Item, "sums" | "parent">>;

export const hasCheckpoint = ({ kind }: Item): boolean => kind === "turn" || kind === "step" || kind === "unfinished";
export const isError = ({ kind, failed }: Happening): boolean => kind === "error" || (!!failed && kind !== "attempt");
export const isTrouble = (happening: Happening): boolean => happening.kind === "attempt" || isError(happening);
export const isTroubled = ({ errors, findings, retries }: Troubles): boolean => errors + findings + retries > 0;

/** Without those of the items inside it. */
export function ownTroubles({ happenings, findings }: Pick<Item, "happenings" | "findings">): Troubles {
  const troubles = { errors: 0, findings: findings.length, retries: 0 };
  for (const happening of happenings) {
    if (happening.kind === "attempt") troubles.retries++;
    else if (isError(happening)) troubles.errors++;
  }
  // The finding tells of the same errors.
  if (findings.some(({ kind }) => kind === "caught-error")) troubles.errors = 0;
  return troubles;
}

function sumsOf(item: Omit<Item, "sums">): Sums {
  const { errors, findings, retries } = ownTroubles(item);
  const sums = { steps: 0, durationMs: 0, tokens: 0, errors: 0, findings, retries };
  for (const { kind, sums: inner } of item.children) {
    sums.errors += inner.errors;
    sums.findings += inner.findings;
    sums.retries += inner.retries;
    if (kind === "branch") continue;
    sums.steps += inner.steps;
    sums.tokens += inner.tokens;
    sums.durationMs =
      kind === "subgraph" ? Math.max(sums.durationMs, inner.durationMs) : sums.durationMs + inner.durationMs;
  }
  // An error that leaves a subgraph is told by each step around it, and is still one.
  sums.errors = Math.max(sums.errors, errors);
  if (item.kind !== "step") return sums;
  // A checkpoint's own figures include its subgraphs'.
  sums.durationMs = item.entry.durationMs ?? sums.durationMs;
  sums.tokens = item.entry.tokens ?? sums.tokens;
  if (!item.quiet) sums.steps++;
  return sums;
}

export function itemOf(parts: Parts): Item {
  const { kind, entry, nodes = [], happenings = [], findings = [], quiet = false, children = [] } = parts;
  const { key = `${kind} ${entry.id}`, input, graphName, rounds } = parts;
  const bare = { key, kind, entry, nodes, happenings, findings, quiet, input, graphName, rounds, children };
  const item: Item = Object.assign(bare, { sums: sumsOf(bare) });
  for (const child of children) child.parent = item;
  return item;
}

/** The items around one, outermost first. */
export function ancestorsOf(item: Item): Item[] {
  const ancestors: Item[] = [];
  for (let outer = item.parent; outer; outer = outer.parent) ancestors.unshift(outer);
  return ancestors;
}

/** Each item, and then all that is inside it. */
export function flatten(items: Item[], into: Item[] = []): Item[] {
  for (const item of items) {
    into.push(item);
    flatten(item.children, into);
  }
  return into;
}

/** The items of an item's turn, up to it and on its branch, without those inside them. */
function passedOnWayTo(last: Item): Item[] {
  const passed = [last];
  for (let item = last; item.parent && item.kind !== "turn"; item = item.parent) {
    const siblings = item.parent.children;
    for (const earlier of siblings.slice(0, siblings.indexOf(item))) passed.push(earlier);
  }
  return passed;
}

const hasRunOn = ({ kind }: Item): boolean => kind !== "branch" && kind !== "unfinished";

function stepsWithFindings(items: Item[]): Item[] {
  return items
    .filter((item) => hasRunOn(item) && item.sums.findings > 0)
    .flatMap((item) => [item, ...stepsWithFindings(item.children)]);
}

function errorsIn(items: Item[]): number {
  return items
    .filter(hasRunOn)
    .reduce((sum, item) => sum + Math.max(ownTroubles(item).errors, errorsIn(item.children)), 0);
}

/** What went wrong in an item's turn, up to it and on its branch, without stopping the run. A loop's mistake is one. */
export function troublesUpTo(last: Item): Omit<Troubles, "retries"> {
  const passed = passedOnWayTo(last);
  const findings = stepsWithFindings(passed).flatMap((item) => item.findings);
  return { errors: errorsIn(passed), findings: distinctFindings(findings).length };
}

/** One of those findings for each node that has any, by the node's path. */
export function findingsOfNodes(last: Item): Map<NodePath, Finding> {
  return new Map(
    stepsWithFindings(passedOnWayTo(last)).flatMap(({ entry: { graphPath }, findings }) =>
      findings.flatMap((finding) => (finding.node ? [[pathIn(graphPath, finding.node), finding] as const] : [])),
    ),
  );
}
