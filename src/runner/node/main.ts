/** The Node runner: answers the host's requests, in the user's own Node and on their own LangGraph. */
import { connect } from "node:net";
import { createMessageConnection, ResponseError, StreamMessageReader } from "vscode-jsonrpc/node";
import { messageOf, UserError } from "../../protocol/errors";
import { PipeWriter } from "../../protocol/runner/pipe-writer";
import type { RunnerMethod, RunnerParams, RunnerResult } from "../../protocol/runner/methods";
import { evaluate } from "./drive/evaluate";
import { shapeOf } from "./instrument/internals/shape";
import { librariesOf } from "./loading/libraries";
import { listenForDebugger } from "./drive/line-debugger";
import { loadGraph } from "./loading/load";
import { describeSchemas } from "./loading/schemas";
import { listStore } from "./instrument/long-term-store";
import { runNode } from "./drive/run-node";
import { Runs } from "./drive/runs";
import { Source } from "./app-threads/app-threads";
import { writeTest } from "./drive/saved-test/write";
import { exitWithChildren, watchHost } from "./link/watchdog";

// Taken out, so that a script that reads its own arguments finds none of ours.
const [address, hostPid] = process.argv.splice(2);
const incoming = connect(`${address}-in`).on("close", exitWithChildren);
const outgoing = connect(`${address}-out`);
// A write to a host that has gone would otherwise crash the runner and leave its children behind.
for (const pipe of [outgoing, process.stdout, process.stderr]) pipe.on("error", exitWithChildren);
const connection = createMessageConnection(new StreamMessageReader(incoming), new PipeWriter(outgoing));

function answer<Method extends RunnerMethod>(
  method: Method,
  handler: (params: RunnerParams<Method>) => RunnerResult<Method> | Promise<RunnerResult<Method>>,
): void {
  connection.onRequest(method, async (params: RunnerParams<Method>) => {
    try {
      return await handler(params);
    } catch (error) {
      return new ResponseError(1, messageOf(error), error instanceof UserError ? error.source : undefined);
    }
  });
}

answer("load", async (params) => {
  const loaded = await loadGraph(params);
  const { graph, exportName, warnings } = loaded;
  const libraries = await librariesOf(loaded);
  const runs = new Runs(connection, loaded, libraries);

  answer("run", (run) => runs.run(run));
  answer("abort", ({ runId }) => (runs.abort(runId), null));
  answer("evaluate", (expression) => evaluate(libraries, expression));
  answer("listenForDebugger", listenForDebugger);
  const source = new Source(loaded, libraries);
  answer("listSource", (query) => source.list(query));
  answer("readSource", (query) => source.read(query));
  answer("planTasks", (query) => source.planTasks(query));
  answer("interruptId", (query) => source.interruptId(query));
  answer("writeSource", (query) => source.write(query));
  answer("runNode", (call) => runNode(connection, graph, libraries, call));
  answer("writeTest", (step) => writeTest(loaded, params.file, step));
  answer("listStore", async () => ({ items: graph.store ? await listStore(graph.store) : [] }));

  return {
    exportName,
    shape: shapeOf(graph),
    ...(await describeSchemas(loaded)),
    hasCheckpointer: Boolean(graph.checkpointer),
    hasStore: Boolean(graph.store),
    files: loaded.files(),
    warnings,
  };
});

connection.listen();
watchHost(Number(hostPid));
