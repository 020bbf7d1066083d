/** What a row says of its item. */
import type { Happening } from "../../../src/protocol/client/story";
import { counted, number } from "../../../src/protocol/counted";
import { nodeLabel, nodeList, visible } from "../../shared/format";
import { toolsOf } from "./filter";
import { flatten, isTrouble, isTroubled, ownTroubles, type Item, type Troubles } from "./item";

/** About a line. */
const BRIEF_CHARACTERS = 44;
const BRIEF_TROUBLES = 5;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

function stepTitle({ entry: { source, forced }, nodes }: Item): string {
  if (source === "input") return "input";
  if (source === "update") return forced ? "route" : "edit";
  return nodeList(nodes) || "start";
}

export function titleOf(item: Item): string {
  switch (item.kind) {
    case "turn":
      return visible(item.input || "Input");
    case "step":
      return stepTitle(item);
    case "loop":
      return `${number(item.rounds!)} more rounds`;
    case "branch":
      return "Earlier branch";
    default:
      return item.graphName && item.kind === "subgraph" ? visible(item.graphName) : nodeList(item.nodes) || "start";
  }
}

/** Said more softly, after the title. */
export function subtitleOf({ kind, nodes, graphName }: Item): string | undefined {
  if (kind === "loop") return `of ${nodes.map(nodeLabel).join(", ")}`;
  return kind === "subgraph" || !graphName ? undefined : visible(graphName);
}

/** Names the checkpoint that a row leads to, as in "step 3, research/tools". */
export function placeOf(item: Item): string {
  const { step, graphPath } = item.entry;
  const path = graphPath && `${visible(graphPath)}/`;
  return `step ${step}, ${item.kind === "unfinished" ? `before ${path}${titleOf(item)}` : path + stepTitle(item)}`;
}

/** The most telling happenings that fit a line, and the route and the failures in any case. */
export function briefly(happenings: Happening[]): Happening[] {
  let [characters, troubles, routes] = [0, 0, 0];
  return happenings.filter((happening) => {
    if (isTrouble(happening)) return ++troubles <= BRIEF_TROUBLES;
    if (happening.kind === "route") return ++routes === 1;
    const isFirst = characters === 0;
    characters += happening.text.length + (happening.result?.length ?? 0);
    return isFirst || characters <= BRIEF_CHARACTERS || happening.kind === "dropped";
  });
}

function lastTold(items: Item[]): Happening | undefined {
  for (let index = items.length - 1; index >= 0; index--) {
    const { kind, quiet, happenings, children } = items[index]!;
    if (kind === "branch" || quiet) continue;
    const told = happenings.find((happening) => happening.kind !== "route") ?? lastTold(children);
    if (told) return told;
  }
  return undefined;
}

/** For a fold that has no happenings of its own: the tools that a loop ran, or else how it ended. */
export function gistOf(item: Item): Happening | undefined {
  const ran = (item.kind === "loop" ? flatten(item.children) : []).flatMap((step) =>
    toolsOf({ ...step, happenings: step.happenings.filter(({ kind }) => kind === "tool") }),
  );
  return ran.length > 0 ? { kind: "tool", text: nodeList(ran) } : lastTold(item.children);
}

/** The first step inside a fold at which something went wrong. */
export function troubleIn({ children }: Item): Item | undefined {
  const troubled = children.filter(({ sums }) => isTroubled(sums));
  const child = troubled.find(({ sums }) => sums.errors + sums.findings > 0) ?? troubled[0];
  return child && (troubleIn(child) ?? (isTroubled(ownTroubles(child)) ? child : undefined));
}

export function troublesText({ errors, findings }: Omit<Troubles, "retries">): string {
  return [errors > 0 && counted(errors, "error"), findings > 0 && counted(findings, "finding")]
    .filter(Boolean)
    .join(", ");
}

/** Short enough for a row's margin. */
export function tokensText(tokens: number): string {
  return `${COMPACT.format(tokens)} tok`;
}
