/** What is typed into the timeline's box, and the rows that it leaves. */
import type { SearchHit, SearchResult } from "../../../src/protocol/client/story";
import { pathIn } from "../../../src/protocol/names";
import type { Hit, Row } from "./folding";
import { ancestorsOf, isTrouble, type Item } from "./item";
import { pendingAt, stepAt, type Outline } from "./outline";

/** A row passes if it has the text, one of the nodes, one of the tools, and one of the troubles. */
export interface Query {
  text: string;
  nodes: string[];
  tools: string[];
  errors: boolean;
  findings: boolean;
}

const FILTER = /(?<=^|\s)@(?:(error|finding)s?|(node|tool):(?:"([^"]*)"|(\S*)))(?:\s+|$)/gi;

/** `undefined` if it asks for nothing. */
export function parseQuery(typed: string): Query | undefined {
  const query: Query = { text: "", nodes: [], tools: [], errors: false, findings: false };
  for (const [, trouble, kind, quoted, plain] of typed.matchAll(FILTER)) {
    if (trouble) query[trouble.toLowerCase() === "error" ? "errors" : "findings"] = true;
    else query[kind!.toLowerCase() === "node" ? "nodes" : "tools"].push(quoted ?? plain!);
  }
  query.text = typed.replace(FILTER, "").trim();
  return typed.trim() ? query : undefined;
}

export const filterFor = (kind: "node" | "tool", name: string): string =>
  `@${kind}:${/\s/.test(name) ? `"${name}"` : name}`;

export const pathsOf = ({ entry: { graphPath }, nodes }: Item): string[] =>
  nodes.map((node) => pathIn(graphPath, node));

export const toolsOf = ({ happenings }: Item): string[] => happenings.flatMap(({ tool }) => tool ?? []);

const isStep = ({ kind }: Item): boolean => kind === "step" || kind === "unfinished";
export const has = (text: string | undefined, part: string): boolean =>
  !!text?.toLowerCase().includes(part.toLowerCase());

/** The names that a filter can ask for, in the order of the run. */
export function namesIn({ all }: Outline, kind: "node" | "tool"): string[] {
  return [...new Set(all.filter((item) => isStep(item) && !item.quiet).flatMap(kind === "node" ? pathsOf : toolsOf))];
}

/** A whole name, or the end of a path, means only itself. Anything else is a name that is still being typed. */
function chooser(names: string[], wanted: string[]): (name: string) => boolean {
  const chosen = wanted.flatMap((part) => {
    const whole = names.filter((name) => name === part || name.endsWith(`/${part}`));
    return whole.length > 0 ? whole : names.filter((name) => has(name, part));
  });
  const set = new Set(chosen);
  return (name) => set.has(name);
}

/** A step that made no checkpoint is found at the one where it is pending. */
function itemOfHit(outline: Outline, { checkpointId, node }: SearchHit): Item | undefined {
  const [step, unfinished] = [stepAt(outline, checkpointId), pendingAt(outline, checkpointId)];
  const ran = (item: Item | undefined): boolean => !!item && node !== null && pathsOf(item).includes(node);
  return ran(unfinished) && !ran(step) ? unfinished : step;
}

function hitsByItem(outline: Outline, found: SearchResult | undefined): Map<Item | undefined, Hit[]> {
  const hits: Hit[] = [
    ...(found?.matches ?? []).map((hit, index): Hit => ({ ...hit, is: index === 0 ? "first" : "later" })),
    ...(found?.lost ?? []).map((hit): Hit => ({ ...hit, is: "lost" })),
    ...(found?.removed ?? []).map((hit): Hit => ({ ...hit, is: "removed" })),
  ];
  const byItem = new Map<Item | undefined, Hit[]>();
  for (const hit of hits) {
    const item = itemOfHit(outline, hit);
    byItem.set(item, [...(byItem.get(item) ?? []), hit]);
  }
  return byItem;
}

/** What the row itself says counts too: a node's name, a route or a finding is in no state. */
function says(item: Item, text: string): boolean {
  return (
    (!item.quiet && item.nodes.some((node) => has(node, text))) ||
    item.happenings.some((told) => [told.text, told.result, told.sentWith].some((part) => has(part, text))) ||
    item.findings.some(({ message }) => has(message, text))
  );
}

/** The steps that pass, each under its turn. `found` is the adapter's answer for the query's text. */
export function filteredRows(outline: Outline, query: Query, found: SearchResult | undefined): Row[] {
  const { text, nodes, tools, errors, findings } = query;
  const hits = hitsByItem(outline, found);
  const steps = outline.all.filter(isStep);
  const isNode = nodes.length > 0 && chooser([...new Set(steps.flatMap(pathsOf))], nodes);
  const isTool = tools.length > 0 && chooser(namesIn(outline, "tool"), tools);
  const passes = (item: Item): boolean =>
    (!text || hits.has(item) || says(item, text)) &&
    (!isNode || pathsOf(item).some(isNode)) &&
    (!isTool || toolsOf(item).some(isTool)) &&
    (!(errors || findings) || (errors && item.happenings.some(isTrouble)) || (findings && item.findings.length > 0));

  const rows: Row[] = [];
  let shownTurn: Item | undefined;
  for (const item of inOrderOfEnding(outline.items).filter((each) => isStep(each) && passes(each))) {
    const around = ancestorsOf(item);
    const turn = around.findLast(({ kind }) => kind === "turn");
    if (turn && turn !== shownTurn) rows.push({ item: turn, depth: 0, isAside: isAside(turn) });
    shownTurn = turn;
    rows.push({ item, depth: turn ? 1 : 0, isAside: isAside(item), hits: hits.get(item) ?? [] });
  }
  return rows;
}

const isAside = (item: Item): boolean => ancestorsOf(item).some(({ kind }) => kind === "branch");

/** With no folds to show it, a step comes after those of its subgraph. */
function inOrderOfEnding(items: Item[], into: Item[] = []): Item[] {
  for (const item of items) inOrderOfEnding(item.children, into).push(item);
  return into;
}
