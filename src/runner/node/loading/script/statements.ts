/** Which of a file's statements run, and what is missing because of those that did not. */
import type { LeftOut, SourceLocation } from "../../../../protocol/graph";
import { resolveAsRequired } from "../sources";
import { type Choice, choiceInFactory, choiceInModule, stepsOf } from "./choice";
import { choiceInEntry } from "./entry-choice";
import type { Facts, Name } from "./facts";
import { overwritesBefore } from "./importers";
import type { Loading } from "./loading";
import { Plan } from "./plan";
import { type Peek, unknown } from "./sample";

export class Statements {
  readonly hasInnerGraph: boolean;
  readonly way: Choice["way"];
  /** The top level and the blocks on that way. */
  private readonly ownSteps: Set<number>;
  private readonly entryChoice?: Choice;
  private readonly hasEffects: boolean;
  private readonly graphCalls = new Set<number>();
  /** Variables whose declaration was left out, and those that lack a change. */
  private readonly unbound = new Set<Name>();
  private readonly spoiled = new Set<Name>();
  private currentPlan?: Plan;

  constructor(
    private readonly loading: Loading,
    private readonly file: string,
    readonly facts: Facts,
  ) {
    const { entry, exportName } = loading.request;
    this.entryChoice = file === entry ? choiceInEntry(facts, exportName) : undefined;
    this.way = this.entryChoice?.way ?? [];
    this.hasInnerGraph = this.entryChoice?.isInner ?? false;
    this.ownSteps = new Set([0, ...this.way.map(({ block }) => block)].flatMap((block) => facts.blocks[block]!));
    this.hasEffects = this.way.length > 0 || facts.steps.some(({ effects }) => effects.length > 0);
  }

  /** Most modules never need one. */
  get plan(): Plan {
    return (this.currentPlan ??= new Plan(
      this.facts,
      this.entryChoice ?? choiceInModule(this.facts, this.loading.neededExportsOf(this.file)),
      this.graphCalls,
    ));
  }

  /** Otherwise it is in a function, and part of the statement that calls that. */
  isOwn(index: number): boolean {
    return this.ownSteps.has(index);
  }

  sourceOf(index: number): SourceLocation {
    const { line, column } = this.facts.steps[index]!;
    return { path: this.file, line, column };
  }

  noteGraphCall(index: number): void {
    this.graphCalls.add(index);
    this.currentPlan = undefined;
  }

  reasonToSkip(index: number): LeftOut["reason"] | undefined {
    if (!this.isOwn(index)) return this.reasonInFactory(index);
    const isPlanned = this.hasEffects || this.loading.incomplete.size > 0;
    return (isPlanned ? this.plan.reasonToSkip(index, this.missing()) : undefined) ?? this.reasonElsewhere(index);
  }

  leaveOut(index: number, reason: LeftOut["reason"], error?: string): void {
    const { binds, writes, code } = this.facts.steps[index]!;
    for (const name of binds) this.unbound.add(name);
    for (const name of writes) this.spoiled.add(name);
    this.loading.leaveOut({ source: this.sourceOf(index), code, reason, error });
    this.loading.incomplete.set(this.file, (name) => {
      const variables = this.plan.reach([this.facts.exports[name] ?? ""]);
      return variables.some((variable) => this.unbound.has(variable));
    });
  }

  /** It waits for a function that stays where it has made the graph. */
  noteUnfinished(index: number): void {
    for (const name of this.facts.steps[index]!.binds) this.unbound.add(name);
  }

  peekBefore(index: number): Peek {
    const { order } = this.plan;
    const later = order.slice(order.indexOf(index)).map((step) => this.facts.steps[step]!);
    const isLater = (name: Name): boolean =>
      later.some(({ binds, makes }) => binds.includes(name) && makes[0]?.kind !== "factory");
    return {
      has: (name) => (this.spoiled.has(name) ? unknown() : !this.unbound.has(name) && !isLater(name)),
      first: ([first]) => first,
      unknown,
    };
  }

  private reasonElsewhere(index: number): LeftOut["reason"] | undefined {
    if (!this.entryChoice || !this.plan.isAfterGraph(index) || this.plan.needed.has(index)) return undefined;
    const { callees } = this.facts.steps[index]!;
    return this.facts.imports
      .filter(({ variable }) => callees.includes(variable))
      .map((each) => overwritesBefore(each, this.file, this.loading.request.format))
      .find(Boolean);
  }

  /** A function that makes a graph may also try it out or draw it. All else in it runs. */
  private reasonInFactory(index: number): LeftOut["reason"] | undefined {
    const { blocks, steps } = this.facts;
    const block = blocks.findIndex((list) => list.includes(index));
    const makesGraph = stepsOf(this.facts, block).some(({ makes }) => makes.some(({ kind }) => kind === "graph"));
    if (steps[index]!.returns || !makesGraph) return undefined;
    const reason = new Plan(this.facts, choiceInFactory(this.facts, block), new Set()).reasonToSkip(
      index,
      this.unbound,
    );
    return reason === "call" || reason === "look" || reason === "dependent" ? reason : undefined;
  }

  private missing(): Set<Name> {
    const { incomplete } = this.loading;
    const hasOthers = incomplete.size > Number(incomplete.has(this.file));
    const imported = (hasOthers ? this.facts.imports : []).filter(({ specifier, exports }) => {
      const isIncomplete = incomplete.get(resolveAsRequired(specifier, this.file) ?? "");
      return isIncomplete && exports.some(isIncomplete);
    });
    // What lacks only a change is still good for the graph's own set-up.
    const spoiled = [...this.spoiled].filter((name) => !this.plan.names.has(name));
    return new Set([...this.unbound, ...spoiled, ...imported.map(({ variable }) => variable)]);
  }
}
