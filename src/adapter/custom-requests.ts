/** The `langgraph/…` requests of protocol/requests.ts. */
import {
  requestArguments,
  type RequestArguments,
  type RequestName,
  type ResponseBodies,
} from "../protocol/client/requests";
import { drawDiagram } from "../session/inspect/diagram";
import { replaceKeys, replaceValue, route, undo } from "../session/edit/edits";
import { replaceSendKeys } from "../session/edit/send-inputs";
import { all, allButLast, unpaired, withIds } from "../session/edit/removal";
import { usageReport } from "../session/inspect/calls";
import { inputFormOf } from "../session/inspect/input-form";
import { messageRows } from "../session/inspect/messages";
import * as queries from "../session/inspect/queries";
import { historyEntry, overviewOf, stateOf } from "../session/inspect/state";
import { traceOf } from "../session/inspect/trace";
import { runNodeAlone } from "../session/run/lone-node";
import { saveAsTest } from "../session/replay/saved-test";
import { applyToSource, importThread, sourceThreads } from "../session/app-threads/commands";
import { changing, reading, type Context, type Handler, type Handlers } from "./handlers";

type Body<Name extends RequestName> = ResponseBodies[Name] extends Record<string, never> ? void : ResponseBodies[Name];
type Work<Name extends RequestName> = (
  context: Context,
  args: RequestArguments<Name>,
) => Body<Name> | Promise<Body<Name>>;
type Table = { [Name in RequestName]?: Work<Name> };

const reads = {
  "langgraph/status": ({ session }) => session.status(),
  "langgraph/inputForm": ({ session }) => inputFormOf(session),
  "langgraph/diagram": ({ session }, { folded }) => drawDiagram(session.shapes, folded),
  "langgraph/trace": ({ session }, at) => traceOf(session.scene(at)),
  "langgraph/history": ({ session }, at) => ({
    checkpoints: [...session.scene(at).thread.checkpoints.values()].map(historyEntry),
  }),
  "langgraph/state": ({ session }, args) => stateOf(session.scene(args), args),
  "langgraph/overview": ({ session }, at) => overviewOf(session.scene(at)),
  "langgraph/messages": ({ session }, args) => messageRows(session.scene(args), args.key, args),
  "langgraph/children": ({ session }, args) => queries.children(session.scene(args), args),
  "langgraph/value": ({ session }, args) => ({ value: queries.value(session.scene(args), args.path) }),
  "langgraph/changes": ({ session }, at) => queries.stepChanges(session.scene(at)),
  "langgraph/compare": ({ session }, { from, to }) => ({
    changes: queries.comparison(session.scene(from), session.scene(to)),
  }),
  "langgraph/origin": ({ session }, args) => queries.origin(session.scene(args), args),
  "langgraph/calls": ({ session }, args) => ({ calls: queries.calls(session.scene(args), args.pending) }),
  "langgraph/findings": ({ session }) => ({ findings: queries.findings(session.scene()) }),
  "langgraph/usage": ({ session }) => usageReport(session.thread, session.scene().position[0]?.checkpoint),
  "langgraph/threads": ({ session: { thread } }) => ({ threads: thread.store.threads(thread.graph) }),
  "langgraph/files": ({ session }) => ({ files: session.graph.description.files }),
  "langgraph/runNode": ({ session }, args) => runNodeAlone(session, args),
  "langgraph/saveAsTest": ({ session }, args) => saveAsTest(session, args),
  // These two do not queue: they may come before the launch, or while a change waits for a paused runner.
  "langgraph/lineSession": ({ session }, news) => session.lines.update(news),
  "langgraph/lineDebuggers"(context, { debuggers }) {
    context.breakpoints.lineDebuggers = debuggers;
    if (context.isLoaded) context.session.lines.anticipate();
  },
  "langgraph/sourceThreads": ({ session }, { source }) => sourceThreads(session, source),
  async "langgraph/store"({ session: { graph, thread } }) {
    if (!graph.description.hasStore) return { supplied: true, items: thread.store.storeItems(thread.graph) };
    return { supplied: false, ...(await (await graph.runner()).request("listStore", {})) };
  },
} satisfies Table;

const changes = {
  "langgraph/rewind": ({ controls }, { checkpointId }) => controls.rewind(checkpointId),
  "langgraph/edit": ({ controls }, { values, taskId }) =>
    controls.edit(taskId === undefined ? replaceKeys(values) : replaceSendKeys(taskId, values)),
  "langgraph/setValue": ({ controls }, { path, value }) => controls.edit(replaceValue(path, value)),
  "langgraph/removeMessages": ({ controls }, args) => controls.remove(withIds(args.ids), args),
  "langgraph/trimMessages": ({ controls }, args) => controls.remove(allButLast(args.keep), args),
  "langgraph/clearMessages": ({ controls }, args) => controls.remove(all, args),
  "langgraph/repairMessages": ({ controls }, args) => controls.remove(unpaired, args),
  "langgraph/undo": ({ controls }) => controls.edit(undo),
  "langgraph/route": ({ controls }, { next }) => controls.edit(route(next)),
  "langgraph/send": ({ controls }, { input, stopOnEntry = false, ...settings }) =>
    controls.send(input, stopOnEntry, settings),
  "langgraph/resume": ({ controls }, { value, interruptId }) => controls.answer(value, interruptId),
  "langgraph/resumeAll": ({ controls }, { answers }) => controls.answerAll(answers),
  "langgraph/askAgain": ({ controls }) => controls.askAgain(),
  "langgraph/reload": ({ controls }) => controls.reload().then(() => ({ reloaded: true })),
  "langgraph/openThread": ({ controls }, { threadId }) => controls.openThread(threadId),
  "langgraph/importThread": ({ session }, { source, threadId }) => importThread(session, source, threadId),
  "langgraph/applyToSource": ({ session }, { preview }) => applyToSource(session, preview),
  "langgraph/configure"({ session }, settings) {
    Object.assign(session.settings, settings);
    session.announce();
  },
} satisfies Table;

function handlersOf(table: Table, kind: typeof reading): [string, Handler][] {
  return Object.entries(table).map(([name, work]) => [
    name,
    kind(requestArguments[name as RequestName], work as (context: Context, args: unknown) => unknown),
  ]);
}

export const customHandlers: Handlers = Object.fromEntries([
  ...handlersOf(reads, reading),
  ...handlersOf(changes, changing),
]);
