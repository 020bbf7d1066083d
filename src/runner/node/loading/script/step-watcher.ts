/** Decides what one statement may do while it runs, and in all that it sets going. */
import type { LeftOut } from "../../../../protocol/graph";
import type { Attempt, GraphCall, Watcher } from "./guards";
import { deferred, type Loading } from "./loading";
import type { Statements } from "./statements";
import { nameOf } from "./facts";
import { leftOutCall } from "./sample";

const REASONS: Record<Attempt, LeftOut["reason"]> = {
  graph: "call",
  model: "call",
  embeddings: "call",
  request: "request",
  look: "look",
  shell: "shell",
  terminal: "terminal",
  exit: "unneeded",
};

export class StepWatcher implements Watcher {
  isGivenUp = false;
  /** It has left a promise or a timer behind, as a `main()` that nothing awaits does. */
  goesOn = false;
  readonly givenUp = deferred();

  constructor(
    private readonly loading: Loading,
    private readonly statements: Statements,
    private readonly index: number,
  ) {}

  allows(attempt: Attempt, call?: GraphCall): boolean {
    if (this.isGivenUp) return false;
    const { loading, statements, index } = this;
    const { plan } = statements;
    const isCall = attempt === "graph" || attempt === "model" || (attempt === "embeddings" && plan.isScript);
    // What the module has started may serve the graph's nodes, as a worker or a connection does.
    const isOver =
      loading.phase === "running"
        ? plan.isWanted(index) || !plan.isScript
        : loading.phase === "loaded" && plan.needed.has(index);
    if (call && this.goesOn && loading.isDebugged(call.graph)) return this.giveUp("call");
    if (isOver) return true;

    const { binds } = statements.facts.steps[index]!;
    // As in `await fill(vectorStore)`, whose effect is all that it is there for.
    const fills = attempt === "embeddings" && plan.helpful.has(index) && binds.length === 0;
    if (plan.needed.has(index) || fills) {
      const name = plan.needed.get(index) ?? plan.helpful.get(index);
      return !isCall || loading.allowsNeededCall(statements.sourceOf(index), name && nameOf(name));
    }
    if (!isCall && this.isHarmless(attempt, binds.length > 0)) return true;

    if (call) {
      loading.calls.push(leftOutCall([() => call.graph, () => call.input, () => call.config]));
      statements.noteGraphCall(index);
    }
    return this.giveUp(REASONS[attempt]);
  }

  /** What a statement that is given up has promised never comes. */
  review(): void {
    if (!this.isGivenUp && this.statements.reasonToSkip(this.index) === "dependent") this.giveUp("dependent");
  }

  private giveUp(reason: LeftOut["reason"]): false {
    this.statements.leaveOut(this.index, reason);
    this.isGivenUp = true;
    this.givenUp.resolve();
    for (const other of this.loading.waiting) other.review();
    return false;
  }

  private isHarmless(attempt: Attempt, hasResult: boolean): boolean {
    const { plan } = this.statements;
    if (attempt === "look") return false;
    if (attempt === "exit") return !plan.isAfterGraph(this.index);
    // Before the graph, and with its answer kept nowhere in sight, it is likely to set a key.
    if (attempt === "terminal") return !plan.isAfterGraph(this.index) && (!hasResult || plan.helpful.has(this.index));
    return !plan.isScript || plan.helpful.has(this.index);
  }
}
