/** Counts what a command's run has recorded, and puts that into words. */
import type { CallNews } from "../../protocol/client/application";
import { counted } from "../../protocol/counted";
import type { Thread } from "../../store/thread";

const MOST_TROUBLES = 5;
const MOST_GRAPHS = 10;

const NO_IMPORT = [
  "No process that it started imported LangGraph. The likely reasons:",
  "- It ended, or was stopped, before the code that imports the graph ran.",
  "- The graph runs elsewhere: in a container, on a server, or in a process that was already running.",
  "- Something on the way replaced NODE_OPTIONS or PYTHONPATH, or Python ran with -E, -I or -S.",
  "- It runs in Bun, Deno or Jest, which load modules in their own way.",
];
const NO_CALL =
  "LangGraph was imported, but no graph was called. A server calls one only for a request: send one before you stop it.";

export class Tally {
  calls = 0;
  readonly troubles = new Set<string>();
  private hasImport = false;
  private readonly graphs = new Map<
    string,
    { threads: Set<string>; calls: number; error: number; interrupt: number }
  >();

  joined(): void {
    this.hasImport = true;
  }

  began(): void {
    this.calls++;
  }

  ended({ graph, id, checkpoints }: Thread, outcome: NonNullable<CallNews["outcome"]>): void {
    if (checkpoints.size === 0) return;
    const counts = this.graphs.get(graph) ?? { threads: new Set(), calls: 0, error: 0, interrupt: 0 };
    this.graphs.set(graph, counts);
    counts.threads.add(id);
    counts.calls++;
    if (outcome !== "end") counts[outcome]++;
  }

  isNewTrouble(message: string): boolean {
    if (this.troubles.has(message) || this.troubles.size >= MOST_TROUBLES) return false;
    this.troubles.add(message);
    return true;
  }

  get hasThreads(): boolean {
    return this.graphs.size > 0;
  }

  /** Without the troubles. */
  lines(): string[] {
    if (this.calls === 0) {
      if (this.troubles.size > 0) return ["No call of a graph was recorded."];
      return ["The command called no graph.", ...(this.hasImport ? [NO_CALL] : NO_IMPORT)];
    }
    const rows = [...this.graphs].map(([graph, { threads, calls, error, interrupt }]) => {
      const setbacks = [error && `${error} failed`, interrupt && `${interrupt} stopped at an interrupt`].filter(
        Boolean,
      );
      return `  ${graph}: ${[`${counted(calls, "call")} in ${counted(threads.size, "thread")}`, ...setbacks].join(", ")}`;
    });
    const stored = [...this.graphs.values()].reduce((sum, { calls }) => sum + calls, 0);
    const more = rows.length > MOST_GRAPHS ? [`  and ${counted(rows.length - MOST_GRAPHS, "more graph")}`] : [];
    const share = stored === this.calls ? "" : `${stored} of `;
    return [`Recorded ${share}${counted(this.calls, "graph call")}.`, ...rows.slice(0, MOST_GRAPHS), ...more];
  }
}
