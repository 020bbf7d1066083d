/** Notices a script that runs its graph while it is imported. The run goes ahead: later lines may need its result. */
import { warnings as messages } from "./errors";
import type { Library } from "./library";
import { describeError } from "./locations";

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Adds at most one warning. Returns the function that puts LangGraph back as it was. */
export function watchInvocations(library: Library | undefined, warnings: string[]): () => void {
  if (!library) return () => {};
  // CompiledStateGraph extends CompiledGraph, which extends Pregel.
  const pregel = Object.getPrototypeOf(Object.getPrototypeOf(library.langgraph.CompiledStateGraph.prototype)) as {
    stream: Method;
  };
  const { stream } = pregel;
  let isWatching = true;
  // `invoke`, `batch` and `streamEvents` all go through it.
  const watched: Method = function (...args) {
    const source = isWatching ? describeError(new Error()).source : undefined;
    if (source) {
      isWatching = false;
      warnings.push(messages.invokedAtImport(source));
    }
    return stream.apply(this, args);
  };
  pregel.stream = watched;
  return () => {
    isWatching = false;
    // A tracing library may have wrapped it in the meantime.
    if (pregel.stream === watched) pregel.stream = stream;
  };
}
