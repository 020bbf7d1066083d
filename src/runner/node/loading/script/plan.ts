/** Works out which of a file's steps its graph needs, and which are left out without a try. */
import type { LeftOut } from "../../../../protocol/graph";
import type { Choice } from "./choice";
import type { Effect, Facts, Name, Step } from "./facts";

type Reason = LeftOut["reason"];

const REASONS: [Effect, Reason][] = [
  ["call", "call"],
  ["terminal", "terminal"],
  ["look", "look"],
];

const meets = (names: Name[], others: Set<Name>): boolean => names.some((name) => others.has(name));

export class Plan {
  /** The steps of the top level and of the blocks on the way to the graph, as they run. */
  readonly order: number[] = [];
  /** The graph cannot do without these, each for the name given. */
  readonly needed = new Map<number, Name | undefined>();
  /** These may prepare something that the graph uses, and are left out if they turn out to make a call. */
  readonly helpful = new Map<number, Name | undefined>();
  /** What the needed and the helpful steps use. */
  readonly names = new Set<Name>();
  /** It makes a call of its own when it is imported. */
  readonly isScript: boolean;
  private readonly steps: Step[];
  private readonly carriers: Set<number>;
  /** Places in `order`. */
  private readonly madeAt: number;
  private readonly firstMadeAt: number;
  private readonly calledAt: number;

  /** `graphCalls` are the steps that have turned out to call a graph. */
  constructor(facts: Facts, choice: Choice, graphCalls: ReadonlySet<number>) {
    this.carriers = new Set(choice.way.map(({ step }) => step));
    this.steps = facts.steps.map((step, index) => (this.carriers.has(index) ? outsideOf(step) : step));
    const unfold = (block: number): void => {
      for (const index of facts.blocks[block]!) {
        this.order.push(index);
        const opened = choice.way.find(({ step }) => step === index);
        if (opened) unfold(opened.block);
      }
    };
    unfold(choice.start ?? 0);

    const results = this.resultsOfCalls();
    const spares = choice.spares.filter((name) => !results.has(name));
    const ordered = this.order.map((index) => this.steps[index]!);
    const graphs = ordered.flatMap(({ makes }) => makes.filter(({ kind }) => kind === "graph").map(({ name }) => name));
    const goals = new Set(choice.roots.length > 0 ? choice.roots : graphs.length > 0 ? graphs : spares);
    const makesGoal = ({ binds, makes }: Step): boolean => meets([...binds, ...makes.map(({ name }) => name)], goals);
    this.madeAt = ordered.findLastIndex(makesGoal);
    this.firstMadeAt = ordered.findIndex(makesGoal);
    const calledAt = ordered.findIndex((step, at) => {
      const callsGoal = step.effects.includes("call") && meets([...step.invokes, ...step.uses], goals);
      return at > this.madeAt && (callsGoal || graphCalls.has(this.order[at]!));
    });
    this.calledAt = calledAt < 0 ? Infinity : calledAt;

    // A builder that is added to for a later graph is this graph's too, and its diagram is drawn from that.
    const builders = ordered.flatMap(({ makes }) =>
      makes.filter(({ kind }) => kind === "builder").map(({ name }) => name),
    );
    const changesOf = (names: Name[], at: number): Name[] =>
      names.filter((name) => at <= this.madeAt || goals.has(name) || !builders.includes(name));

    for (const index of this.carriers) this.needed.set(index, undefined);
    this.gather(this.needed, choice.roots, (step, at) => {
      const isQuiet = at < this.madeAt || (at < this.calledAt && !step.effects.includes("call"));
      if (step.isSetUp && isQuiet) return [undefined];
      const isGraph = step.makes.some(({ name }) => goals.has(name));
      return [...step.binds, ...(isQuiet || isGraph ? changesOf(step.writes, at) : [])];
    });
    this.gather(this.helpful, spares, (step, at) => {
      if (step.effects.some((effect) => !["shell", "file", "handle"].includes(effect))) return [];
      if (step.uses.some((name) => results.has(name) && !this.names.has(name))) return [];
      const touches = at < this.calledAt ? step.touches.filter((name) => !graphs.includes(name)) : [];
      return step.isSetUp ? [undefined] : [...step.binds, ...changesOf([...step.writes, ...touches], at)];
    });

    const isGuarded = choice.way.some(({ step }) => facts.steps[step]!.isMainGuard);
    const calls = (index: number): boolean =>
      graphCalls.has(index) || (this.steps[index]!.effects.includes("call") && !this.needed.has(index));
    this.isScript = (isGuarded ? facts.blocks[0]! : this.order).some(calls);
  }

  isWanted(index: number): boolean {
    return this.needed.has(index) || this.helpful.has(index);
  }

  usesOf(index: number): Name[] {
    return this.steps[index]!.uses;
  }

  isAfterGraph(index: number): boolean {
    return this.madeAt >= 0 && this.order.indexOf(index) > this.madeAt;
  }

  isAfterFirstCall(index: number): boolean {
    return this.order.indexOf(index) > this.calledAt;
  }

  /** Nothing for a step that is to run. `missing` has what the steps that were left out would have given. */
  reasonToSkip(index: number, missing: Set<Name>): Reason | undefined {
    const step = this.steps[index]!;
    if (this.needed.has(index)) return undefined;
    const evident = REASONS.find(([effect]) => step.effects.includes(effect));
    if (evident) return evident[1];
    if (meets(this.reach(step.uses), missing)) return "dependent";
    if (this.helpful.has(index)) return undefined;

    const at = this.order.indexOf(index);
    const has = (...effects: Effect[]): boolean => effects.some((effect) => step.effects.includes(effect));
    const isEnding = this.isAfterGraph(index) && (has("exit", "serve") || step.returns);
    if (this.isAfterFirstCall(index) || isEnding) return "unneeded";
    const draws = this.order.some((other) => this.steps[other]!.effects.includes("look"));
    if (!this.isScript && !draws && this.carriers.size === 0) return undefined;
    if (has("shell")) return "shell";
    const hasGraph = this.firstMadeAt >= 0 && at > this.firstMadeAt;
    // As a file for the results is emptied before the calls that fill it.
    const later = this.order.slice(this.calledAt).flatMap((other) => this.steps[other]!.touches);
    if (has("file") && meets(step.touches, new Set(later))) return "unneeded";
    return has("handle", "serve") || (hasGraph && has("close", "thread", "file")) ? "unneeded" : undefined;
  }

  /** With what the functions and lists among them refer to. */
  reach(names: Name[]): Name[] {
    const reached = new Set(names);
    const inert = this.order.map((index) => this.steps[index]!).filter((step) => step.isInert);
    for (const name of reached) {
      for (const step of inert) if (step.binds.includes(name)) for (const used of step.uses) reached.add(used);
    }
    return [...reached];
  }

  private resultsOfCalls(): Set<Name> {
    const results = new Set<Name>();
    for (const step of this.order.map((index) => this.steps[index]!)) {
      const isEvident = REASONS.some(([effect]) => step.effects.includes(effect));
      if (isEvident || meets(step.uses, results)) for (const name of step.binds) results.add(name);
    }
    return results;
  }

  /** Adds the steps that `offer` one of the names in use, until there are no more. `undefined` is always in use. */
  private gather(into: Plan["needed"], roots: Name[], offer: (step: Step, at: number) => (Name | undefined)[]): void {
    const use = (names: Name[]): void => names.forEach((name) => this.names.add(name));
    use([...roots, ...[...into.keys()].flatMap((index) => this.steps[index]!.uses)]);
    for (let count = -1; count < into.size;) {
      count = into.size;
      for (let at = this.order.length - 1; at >= 0; at--) {
        const index = this.order[at]!;
        if (this.isWanted(index)) continue;
        const offered = offer(this.steps[index]!, at).filter((name) => name === undefined || this.names.has(name));
        if (offered.length === 0) continue;
        into.set(index, offered[0]);
        use(this.steps[index]!.uses);
      }
    }
  }
}

/** A step on the way to the graph, without its blocks, whose steps count one by one. */
function outsideOf(step: Step): Step {
  return { ...step, uses: step.opens?.uses ?? [], writes: [], touches: [], effects: [], invokes: [], makes: [] };
}
