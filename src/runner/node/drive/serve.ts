/** Answers the host's requests. It knows nothing of the process, so it can be served over any connection. */
import { messageOf, UserError } from "../../../protocol/errors";
import { NEEDS_CALL_CODE } from "../../../protocol/limits";
import type {
  RunnerMethod,
  RunnerParams,
  RunnerResult,
  RunSettings,
  SecretTexts,
} from "../../../protocol/runner/methods";
import { RpcError, type Peer } from "../../../protocol/runner/peer";
import { Source } from "../app-threads/app-threads";
import { checkContext } from "../instrument/internals/context";
import { runningTasks } from "../instrument/internals/separate-loop";
import { shapeOf } from "../instrument/internals/shape";
import { isInMemory } from "../instrument/internals/store-operations";
import { listStore, putStore } from "../instrument/long-term-store";
import { within } from "../instrument/shadows/scope";
import { asReader } from "../link/terminal";
import { NEEDS_CALL } from "../loading/errors";
import { librariesOf, type Libraries } from "../loading/libraries";
import type { LoadedGraph } from "../loading/load";
import { describeSchemas } from "../loading/schemas";
import { setSecretTexts } from "../values/secret-texts";
import { conform } from "../values/conform";
import { evaluate } from "./evaluate";
import { listenForDebugger } from "./line-debugger";
import { route, runNode } from "./run-node";
import { callOptions, Runs, type ObservedCall } from "./runs";
import { writeTest } from "./saved-test/write";
import { findClients, findGraphs } from "./tries/find";
import { Tries } from "./tries/tries";

type Answer = <Method extends RunnerMethod>(
  method: Method,
  handler: (params: RunnerParams<Method>) => RunnerResult<Method> | Promise<RunnerResult<Method>>,
) => void;

export function answering(connection: Peer): Answer {
  return (method, handler) =>
    connection.on(method, async (params: RunnerParams<typeof method> & { secrets?: SecretTexts }) => {
      if (params.secrets) setSecretTexts(params.secrets);
      try {
        // Over a connection within one process, a request may inherit the context of a run.
        return await within(undefined, () => runningTasks.run(undefined, handler, params));
      } catch (error) {
        const { code, source } = error instanceof UserError ? error : {};
        throw new RpcError(code === NEEDS_CALL ? NEEDS_CALL_CODE : 1, messageOf(error), source);
      }
    });
}

export function serve(connection: Peer, load: (params: RunnerParams<"load">) => Promise<LoadedGraph>): void {
  const answer = answering(connection);
  answer("load", async (params) => {
    const loaded = await asReader({ connection }, () => load(params));
    const { graph, exportName } = loaded;
    const libraries = await librariesOf(loaded);
    const takesThread = loaded.origin.factory?.hasReadThreadId;
    serveGraph(answer, connection, loaded, libraries);
    answer("writeTest", (step) => writeTest(loaded, params.file, step));

    return {
      exportName,
      shape: shapeOf(graph),
      ...(await describeSchemas(loaded)),
      takesSettings: loaded.origin.takesSettings,
      takesThread,
      hasCheckpointer: Boolean(graph.checkpointer),
      hasStore: Boolean(graph.store),
      isStoreInMemory: isInMemory(graph.store),
      ...loaded.script,
      warnings: [],
    };
  });
}

/** The requests about a graph, whether it was loaded or an application has called it. */
export function serveGraph(
  answer: Answer,
  connection: Peer,
  loaded: LoadedGraph,
  libraries: Libraries,
  observed?: ObservedCall,
): void {
  const { graph } = loaded;
  const scope = { libraries, shadows: new WeakMap() };
  const runs = new Runs(connection, loaded, scope, observed);
  const tries = new Tries(libraries);

  const { factory, inContext } = loaded.origin;
  function asLoaded<Result>({ settings }: { settings: RunSettings }, work: () => Result): Result {
    if (factory) factory.threadId = settings.threadId;
    return inContext(work);
  }

  answer("run", (run) => asLoaded(run, () => runs.run(run)));
  answer("hold", (holds) => (runs.hold(holds), null));
  answer("abort", ({ runId }) => (runs.abort(runId), tries.abort(runId), null));
  answer("configure", (switches) => (runs.configure(switches), null));
  answer("evaluate", (expression) => evaluate(loaded, scope, expression));
  answer("listenForDebugger", listenForDebugger);
  const source = new Source(loaded, libraries);
  answer("listSource", (query) => source.list(query));
  answer("readSource", (query) => source.read(query));
  answer("planTasks", (query) => source.planTasks(query));
  answer("tryUpdate", (query) => source.tryUpdate(query));
  answer("interruptId", (query) => source.interruptId(query));
  answer("writeSource", (query) => source.write(query));
  answer("runNode", (call) => asLoaded(call, () => runNode(connection, graph, scope, call)));
  answer("route", (call) => asLoaded(call, () => route(connection, graph, scope, call)));
  answer("tryCall", (call) => inContext(() => tries.send(call)));
  answer("findClients", (query) => findClients(libraries, query));
  answer("findGraphs", ({ node }) => findGraphs(libraries, graph, node));
  answer("conform", (edit) => conform(graph, libraries, edit));
  answer("checkContext", ({ settings }) => checkContext(graph, callOptions(settings)));
  answer("listStore", async () => ({ items: graph.store ? await listStore(graph.store) : [] }));
  answer("putStore", ({ item }) => putStore(graph.store!, item));
}
