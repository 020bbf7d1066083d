/** Works out where a run must wait for the host, and keeps its runner told. */
import { isDeepStrictEqual } from "node:util";
import type { Holds } from "../../protocol/runner/methods";
import type { Breakpoint } from "../breakpoints";
import type { Shapes } from "../shapes";
import type { Stepper } from "./stepper";

/** A node that blocks the runner's thread delays the answer. The runner then hears before its next gate. */
const ANSWER_MS = 500;

export function holdsFor(stepper: Stepper, breakpoints: Breakpoint[], shapes: Shapes, isEverywhere: boolean): Holds {
  const namespaces = stepper.namespacesToHold();
  const pathsOf = (...kinds: Breakpoint["reason"][]): string[] =>
    breakpoints.flatMap(({ reason, path }) => (kinds.includes(reason) ? path : []));
  const nodes = pathsOf("function breakpoint", "breakpoint");
  if (!namespaces || isEverywhere) return { everywhere: true, namespaces: [], nodes, keys: [], timeouts: [] };
  return {
    everywhere: false,
    namespaces,
    nodes,
    keys: pathsOf("data breakpoint"),
    timeouts: [...new Set(breakpoints.flatMap(({ path }) => graphsAround(path, shapes)))],
    // A line may be in the node of a subgraph that no run has called yet.
    subgraphs: pathsOf("breakpoint").length > 0,
  };
}

/** Those in which a timeout may enclose the stop. An error handler or a called task is inside a step of its own graph too. */
function graphsAround(path: string, shapes: Shapes): string[] {
  const names = path.split("/");
  const nodes = shapes.at(names.slice(0, -1))?.nodes ?? [];
  const isInStep =
    nodes.some(({ errorHandler }) => errorHandler === names.at(-1)) || !nodes.some(({ name }) => name === names.at(-1));
  const prefixes = names.map((_, depth) => [...names.slice(0, depth), ""].join("/"));
  return isInStep ? prefixes : prefixes.slice(0, -1);
}

export class HoldNews {
  private told?: Holds;
  private heard = Promise.resolve();

  constructor(
    private readonly current: () => Holds,
    private readonly send: (holds: Holds) => Promise<unknown>,
  ) {}

  /** For the request that starts the run. */
  first(): Holds {
    return (this.told = this.current());
  }

  /** Resolves when the runner will pass no gate at which it should now hold. */
  update(): Promise<void> {
    const holds = this.current();
    if (isDeepStrictEqual(holds, this.told)) return this.heard;
    this.told = holds;
    return (this.heard = new Promise((resolve) => {
      const timer = setTimeout(resolve, ANSWER_MS);
      const done = (): void => (clearTimeout(timer), resolve());
      // A runner that has ended passes nothing.
      this.send(holds).then(done, done);
    }));
  }
}
