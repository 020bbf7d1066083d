/** Lets js-debug attach to the runner, and stops it at a function's first line. */
import inspector from "node:inspector";
import type { RunnerResult } from "../../../protocol/runner/methods";

const TARGET = "langgraph-debugger.enter";

export function listenForDebugger(): RunnerResult<"listenForDebugger"> {
  if (!inspector.url()) inspector.open(0, "127.0.0.1");
  const configuration = {
    type: "node",
    request: "attach",
    websocketAddress: inspector.url() ?? "",
    skipFiles: ["<node_internals>/**", "**/node_modules/**", `${__dirname.replaceAll("\\", "/")}/**`],
    // The user's files carry their maps inline, wherever they are. Reading the libraries' would take seconds.
    resolveSourceMapLocations: ["**", "!**/node_modules/**"],
    outFiles: [],
    // Plain JavaScript runs with guards added to its lines, and is still to be shown as the file on disk.
    enableContentValidation: false,
    autoAttachChildProcesses: false,
    attachExistingChildren: false,
    // The host already forwards the output, which would otherwise show twice.
    outputCapture: "std",
  };
  return { configuration };
}

/** Pauses the attached debugger when `fn` is next called. Returns what takes that back. */
export function stopOnCall(fn: unknown): () => void {
  const session = new inspector.Session();
  session.connect();
  // Once this session has left, the pause is the attached debugger's alone, and without one it ends at once.
  session.once("Debugger.paused", () => session.post("Debugger.disable"));
  session.post("Debugger.enable");
  Reflect.set(globalThis, Symbol.for(TARGET), fn);
  session.post("Runtime.evaluate", { expression: `globalThis[Symbol.for("${TARGET}")]` }, (_error, reply) => {
    session.post("Debugger.setBreakpointOnFunctionCall", { objectId: reply?.result.objectId });
  });
  Reflect.deleteProperty(globalThis, Symbol.for(TARGET));
  return () => session.disconnect();
}
