/** Finds the outermost calls of one copy of LangGraph, and where each graph was compiled. */
import { AsyncLocalStorage } from "node:async_hooks";
import { messageOf } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";
import { hookLoops } from "../instrument/internals/gate";
import { isUnderWay, runningTasks } from "../instrument/internals/separate-loop";
import type { Pregel } from "../instrument/internals/types";
import { currentScope } from "../instrument/shadows/scope";
import type { Library } from "../loading/library";
import { userFrames } from "../loading/locations";
import { Answer } from "./answer";
import type { Calls } from "./calls";
import { withLibraries, type Opened } from "./opened";

/** By a graph's nodes, which its copies share. */
const origins = new WeakMap<object, SourceLocation[]>();
const answers = new AsyncLocalStorage<Answer>();

function noteOrigin({ nodes }: Pregel): void {
  try {
    if (!origins.has(nodes)) origins.set(nodes, userFrames());
  } catch {
    // The application's own way to word a stack has failed. The graph is named without one.
  }
}

/** Not a subgraph, and not a call that the debugger makes. */
function isOutermost(): boolean {
  const task = runningTasks.getStore();
  return !currentScope() && !(task && isUnderWay(task));
}

export function observeCalls(prototype: Pregel, calls: Calls, open: () => Promise<Library>): void {
  let opening: Promise<Opened | undefined> | undefined;
  const opened = (): Promise<Opened | undefined> =>
    (opening ??= withLibraries(open).catch((error: unknown) => void calls.connection.trouble(messageOf(error))));
  // A server's first request need not wait for it.
  setTimeout(() => void opened(), 0).unref();

  const { validate, _streamIterator: stream } = prototype;
  prototype.validate = function () {
    noteOrigin(this);
    return validate.call(this);
  };
  prototype._streamIterator = function (input, options) {
    // One that was compiled before this copy was met is known by its first call.
    noteOrigin(this);
    if (!calls.mayHold || !isOutermost()) return stream.call(this, input, options);
    const answer = new Answer(options, (graph, given, config) => stream.call(graph, given, config));
    return answer.chunks(this, input, (start) => answers.run(answer, start));
  };
  hookLoops(prototype, async (graph, params, runLoop) => {
    const library = !params.loop.isNested && isOutermost() && (await opened());
    if (!library) return runLoop();
    const frames = origins.get(graph.nodes) ?? [];
    return calls.observe({ ...params, graph, library, frames, answer: answers.getStore() }, runLoop);
  });
}
