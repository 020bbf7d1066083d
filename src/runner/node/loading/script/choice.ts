/** Which of a file's variables is its graph, and in which block it is made, before any of the file has run. */
import { type Facts, type Name, nameOf, type Step } from "./facts";

export interface Choice {
  /** What has to be there. */
  roots: Name[];
  /** What should be there, unless that takes a call. */
  spares: Name[];
  /** The block to plan. Default: the top level. */
  start?: number;
  /** The way to the block that makes the graph or prepares for its call, as each step and the block that it opens. */
  way: { step: number; block: number }[];
  /** The graph is a variable of the last of those blocks. */
  isInner?: boolean;
}

type Kind = Step["makes"][number]["kind"];

export const stepsOf = ({ blocks, steps }: Facts, block: number): Step[] =>
  blocks[block]!.map((index) => steps[index]!);

function madeIn(steps: Step[], ...kinds: Kind[]): Name[] {
  const invoked = steps.flatMap((step) => step.invokes);
  const made = steps.flatMap((step) => step.makes).filter(({ kind }) => kinds.includes(kind));
  return made.filter(({ name, kind }) => kind !== "unknown" || invoked.includes(name)).map(({ name }) => name);
}

const likelyIn = (steps: Step[]): Name[] =>
  steps.flatMap(({ makes }) => makes.filter(({ isLikely }) => isLikely).map(({ name }) => name));

/** For a file whose text shows no graph for certain. */
function likelyGraph(facts: Facts, fits: (name: Name) => boolean): Choice | undefined {
  const choices = [[], ...waysFrom(facts, 0, [])].map((way) => {
    const roots = likelyIn(stepsOf(facts, way.at(-1)?.block ?? 0)).filter(fits);
    return { roots, spares: Object.values(facts.exports), way, isInner: way.length > 0 };
  });
  return choices.find(({ roots }) => roots.length > 0);
}

/** Inner blocks come before the blocks around them. */
export function waysFrom(facts: Facts, block: number, before: Choice["way"]): Choice["way"][] {
  return facts.blocks[block]!.flatMap((step) =>
    (facts.steps[step]!.opens?.blocks ?? []).flatMap((opened) => {
      const way = [...before, { step, block: opened }];
      return [...waysFrom(facts, opened, way), way];
    }),
  );
}

/** A block that calls its graph is taken before one that only makes it, which may be a factory's. */
function withinBlock(facts: Facts, fits: (name: Name) => boolean): (Choice & { isCalled: boolean }) | undefined {
  const choices = waysFrom(facts, 0, []).flatMap((way) => {
    const steps = stepsOf(facts, way.at(-1)!.block);
    const roots = madeIn(steps, "graph", "unknown").filter(fits);
    const isCalled = steps.some(({ effects, uses, invokes }) => {
      const isBusy = effects.includes("call") || effects.includes("terminal");
      return isBusy && roots.some((root) => uses.includes(root) || invokes.includes(root));
    });
    const isHandedOn = steps.some(({ returns, uses }) => returns && roots.some((root) => uses.includes(root)));
    return roots.length > 0 ? [{ roots, spares: [], way, isInner: true, isCalled, isHandedOn }] : [];
  });
  return choices.find((each) => each.isCalled) ?? choices.find((each) => !each.isHandedOn) ?? choices[0];
}

export function graphOfEntry(facts: Facts, requested: string | undefined): Choice {
  const top = stepsOf(facts, 0);
  const exported = Object.values(facts.exports);
  const atTop = (roots: Name[], spares: Name[] = []): Choice => ({ roots, spares, way: [] });

  if (requested !== undefined) {
    const root = Object.hasOwn(facts.exports, requested) ? facts.exports[requested]! : requested;
    const inner = withinBlock(facts, (name) => nameOf(name) === nameOf(root));
    const isDeclared = exported.includes(root) || top.some((step) => step.binds.includes(root));
    // `let graph;` may get its value in `main`.
    const isMadeAtTop = madeIn(top, "graph", "builder", "factory").includes(root);
    const isFilledWithin = inner?.roots.includes(root) && (inner.isCalled || !isMadeAtTop);
    if (inner && (!isDeclared || isFilledWithin)) return inner;
    if (isDeclared) return atTop([root]);
    return likelyGraph(facts, (name) => nameOf(name) === root) ?? atTop([root, "export default"]);
  }

  const graphs = madeIn(top, "graph", "unknown");
  const offered = [...graphs, ...madeIn(top, "factory")].filter((name) => exported.includes(name));
  if (offered.length > 0) return atTop(offered, exported);
  const inner = withinBlock(facts, () => true);
  const sure = madeIn(top, "graph");
  const isGuarded = inner?.way.some(({ step }) => facts.steps[step]!.isMainGuard);
  if (
    inner &&
    (sure.length === 0 ? inner.isCalled || exported.length + graphs.length === 0 : inner.isCalled && !isGuarded)
  ) {
    return inner;
  }
  if (graphs.length > 0) return atTop(graphs, exported);
  const makers = madeIn(top, "builder", "factory");
  const likely = makers.length === 0 ? likelyGraph(facts, () => true) : undefined;
  // A graph may be among the exports, though the text does not show it.
  const isCalled = likely?.way.some(({ step }) => facts.steps[step]!.effects.includes("call"));
  return likely && (!likely.isInner || exported.length === 0 || isCalled)
    ? likely
    : atTop([], [...exported, ...makers]);
}

/** `imported` are the exports that the graph needs of it. */
export function choiceInModule(facts: Facts, imported: string[]): Choice {
  const roots = imported.map((name) => (Object.hasOwn(facts.exports, name) ? facts.exports[name]! : `export ${name}`));
  return { roots, spares: Object.values(facts.exports), way: [] };
}

/** A function's result, and what it does to the variables around it, are all needed. */
export function choiceInFactory(facts: Facts, block: number): Choice {
  const steps = stepsOf(facts, block);
  const own = steps.flatMap((step) => step.binds);
  const given = steps.flatMap(({ returns, uses, writes }) =>
    returns ? uses : writes.filter((name) => !own.includes(name)),
  );
  return { roots: [...madeIn(steps, "graph"), ...given], spares: [], start: block, way: [] };
}
