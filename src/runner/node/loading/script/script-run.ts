/** What an instrumented file calls around each of its steps. Once the graph has loaded, every step simply runs. */
import { describeError } from "../locations";
import type { Facts } from "./facts";
import { never, watchers } from "./guards";
import { deferred, type Loading } from "./loading";
import { leftOutCall, type Peek, type PeekedCall } from "./sample";
import { Statements } from "./statements";
import { StepWatcher } from "./step-watcher";

type Calls = ((peek: Peek) => PeekedCall[]) | undefined;
/** The step's value, if it has one, in a list. */
type Result = [unknown] | undefined;
export type Getters = Record<string, () => unknown>;

const isTimer = (value: unknown): boolean => value instanceof Object && "hasRef" in value;

export class ScriptRun {
  private readonly statements: Statements;
  /** The block that makes the graph has come to its end, with these variables. */
  private readonly arrival = deferred<Getters>();
  private hasArrived = false;
  /** What the steps on the way to that block have set going. */
  private readonly underWay: unknown[] = [];

  constructor(
    private readonly loading: Loading,
    file: string,
    facts: Facts,
  ) {
    this.statements = new Statements(loading, file, facts);
  }

  /** The top-level functions that evidently return a graph or a builder. */
  get factories(): string[] {
    const { steps, exports } = this.statements.facts;
    const names = steps.flatMap(({ makes }) => makes.filter(({ kind }) => kind === "factory").map(({ name }) => name));
    return [...names, ...Object.keys(exports).filter((name) => names.includes(exports[name]!))];
  }

  admits(index: number, calls: Calls): boolean {
    const { loading, statements } = this;
    if (!this.isPartOfLoad(index)) return loading.phase !== "failed";
    const isIdleGuard = statements.facts.steps[index]!.isMainGuard && !this.isOnWay(index);
    const reason = isIdleGuard ? undefined : statements.reasonToSkip(index);
    if (calls && (reason || isIdleGuard)) loading.calls.push(...calls(statements.peekBefore(index)).map(leftOutCall));
    if (reason) statements.leaveOut(index, reason);
    return !reason;
  }

  run(index: number, calls: Calls, step: () => Result): Result {
    if (!this.admits(index, calls)) return undefined;
    const watcher = this.watcherOf(index);
    if (!watcher) return step();
    try {
      const result = watchers.run(watcher, step);
      const [left] = this.statements.facts.steps[index]!.binds.length === 0 ? (result ?? []) : [];
      if (left instanceof Promise || isTimer(left)) watcher.goesOn = this.loading.goesOn = true;
      return this.followed(index, result);
    } catch (error) {
      return this.failed(index, watcher, error);
    }
  }

  async runAsync(index: number, calls: Calls, step: () => Promise<Result>): Promise<Result> {
    if (!this.admits(index, calls)) return undefined;
    const watcher = this.watcherOf(index);
    if (!watcher) return step();
    const ends: Promise<unknown>[] = [watcher.givenUp.promise, ...(this.isOnWay(index) ? [this.arrival.promise] : [])];
    const running = watchers.run(watcher, step).then(
      (result) => this.followed(index, result),
      (error: unknown) => this.failed(index, watcher, error),
    );
    this.loading.waiting.add(watcher);
    const result = await Promise.race([running, Promise.race(ends).then(() => undefined)]);
    this.loading.waiting.delete(watcher);
    if (!result && this.isOnWay(index)) this.statements.noteUnfinished(index);
    return result;
  }

  /** Opens a main guard. */
  leadsToGraph(block: number): boolean {
    return this.loading.phase === "loading" && this.statements.way.some((each) => each.block === block);
  }

  /** A block that awaits the result stays here for good, so that it never cleans up what the graph uses. */
  reachEnd(block: number, variables: Getters): Promise<never> | undefined {
    if (this.loading.phase === "failed") return never();
    const [first] = this.statements.facts.blocks[block]!;
    if (!this.statements.isOwn(first!) || !this.isPartOfLoad(first!)) return undefined;
    if (block === this.statements.way.at(-1)!.block) {
      this.hasArrived = true;
      this.arrival.resolve(variables);
    }
    return this.hasArrived ? never() : undefined;
  }

  /** The variables of the block that makes the graph. Nothing if that is the top level, or is never come to. */
  async innerVariables(): Promise<Getters | undefined> {
    while (!this.hasArrived && this.underWay.length > 0) {
      await Promise.race([this.arrival.promise, Promise.all(this.underWay.splice(0))]);
    }
    return this.hasArrived && this.statements.hasInnerGraph ? this.arrival.promise : undefined;
  }

  /** A function that nothing awaits may outlast the load. A node may call the same function, and it then runs whole. */
  private isPartOfLoad(index: number): boolean {
    const { phase } = this.loading;
    if (phase === "loading" || phase === "failed") return phase === "loading";
    return this.hasArrived && this.statements.isOwn(index) && watchers.getStore() !== undefined;
  }

  private isOnWay(index: number): boolean {
    return this.statements.way.some(({ step }) => step === index);
  }

  private watcherOf(index: number): StepWatcher | undefined {
    const isWatched = this.isPartOfLoad(index) && this.statements.isOwn(index);
    return isWatched ? new StepWatcher(this.loading, this.statements, index) : undefined;
  }

  private followed(index: number, result: Result): Result {
    if (this.isOnWay(index)) this.underWay.push(result?.[0]);
    return result;
  }

  private failed(index: number, watcher: StepWatcher, error: unknown): undefined {
    const { loading, statements } = this;
    if (watcher.isGivenUp) return undefined;
    const { plan, facts } = statements;
    const isAside = plan.isScript && plan.isAfterGraph(index) && !plan.needed.has(index);
    if (isAside) {
      const { name, message } = describeError(error);
      statements.leaveOut(index, "failed", `${name}: ${message}`);
    } else if (facts.blocks[0]!.includes(index)) throw error;
    // The script's own `catch` would print it and end the process.
    else loading.endsWith(error);
    return undefined;
  }
}
