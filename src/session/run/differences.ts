/** Tells the user, once in a run, when something takes effect that a plain run lacks. */
import type { RunnerEvent } from "../../protocol/runner/events";
import type { Report } from "../../protocol/runner/host-methods";
import { told, type Emit } from "../events";
import type { Target } from "../targets/target";

const TEXTS = {
  streaming:
    'The provider is asked to stream, unlike in a plain run, so a reply\'s usage and metadata may differ. To send plain requests, turn off "Stream replies" (streamTokens).',
  suppliedStore:
    "The graph uses a long-term store that the debugger supplies. In a plain run it has none: compile it with a store, or list it in langgraph.json if LangGraph's server runs it.",
  suppliedCheckpointer:
    "A subgraph remembers its earlier calls only because the debugger supplies a checkpointer. In a plain run it starts afresh each time: compile the outer graph with a checkpointer, or list it in langgraph.json if LangGraph's server runs it.",
};
type Difference = keyof typeof TEXTS;

export class Differences {
  private readonly mentioned = new Set<Difference>();

  constructor(
    private readonly target: Target,
    private readonly emit: Emit,
  ) {}

  reported({ events }: Report): void {
    for (const event of events) {
      const difference = this.shownBy(event);
      if (!difference || this.mentioned.has(difference)) continue;
      this.mentioned.add(difference);
      this.emit(told(TEXTS[difference]));
    }
  }

  private shownBy(event: RunnerEvent): Difference | undefined {
    // The server supplies a store and a checkpointer too.
    const isServed = this.target.project.graphId !== undefined;
    if (event.kind === "difference") return isServed && event.what === "suppliedStore" ? undefined : event.what;
    if (event.kind !== "loop" || isServed || this.target.description.hasCheckpointer) return undefined;
    // Only the namespace of a subgraph that was compiled with `checkpointer: true` has no task id.
    return /^[^:]+$/.test(event.namespace) ? "suppliedCheckpointer" : undefined;
  }
}
