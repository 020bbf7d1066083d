/** Everything that can be asked of a `Debugger`, in one table. The front ends are views of it. */
import type * as z from "zod";
import * as queries from "./inspect/queries";
import { deleteSet, renameSet, setsFileOf } from "../project/setting-sets";
import { FAILED_CALLS } from "../protocol/client/held-calls";
import { launchAttributes } from "../protocol/client/launch";
import { requestArguments, type ResponseBodies } from "../protocol/client/requests";
import { standardArguments } from "../protocol/client/standard-requests";
import type { Value } from "../protocol/values";
import { applyToSource, importInto, sourceThreads } from "./app-threads/sources";
import { checked } from "./arguments";
import type { Breakpoint, BreakpointRequest, BreakpointView } from "./breakpoints";
import { heldCallView, releaseCall } from "./calls/held-call";
import { repeatedTools } from "./calls/repeats";
import type { Debugger } from "./debugger";
import { openDigest } from "./digest/open";
import { replaceKeys, replaceValue } from "./edit/edits";
import { askRouter, edit, remove } from "./edit/plans";
import { all, allButLast, withIds } from "./edit/removal";
import { repaired } from "./edit/repair";
import { route } from "./edit/route";
import { replaceSendKeys } from "./edit/send-inputs";
import { undo } from "./edit/undo";
import { activityAt } from "./inspect/activity";
import { usageReport } from "./inspect/calls";
import { drawDiagram } from "./inspect/diagram";
import { embeddedData } from "./inspect/embedded";
import { evaluatorOf } from "./inspect/evaluate";
import { inputFormOf } from "./inspect/input-form";
import { recentInput } from "./inspect/recent-inputs";
import { messageRows } from "./inspect/messages";
import { callOfMessage } from "./inspect/model-calls/of-message";
import { callMessages, modelCallView } from "./inspect/model-calls/views";
import { search } from "./inspect/search/search";
import { overviewOf, stateOf } from "./inspect/state";
import { traceOf } from "./inspect/trace";
import { editItem } from "./long-term-store/edit";
import { storeView } from "./long-term-store/view";
import { reverseContinue, rewind, stepBack } from "./moves";
import { saveAsTest } from "./saved-test/saved-test";
import { freshAside } from "./run/aside";
import { runNodeAlone } from "./run/lone-node";
import { answer, answerAll, approve, askAgain, newTurn, step } from "./run/plans";
import { takeReply } from "./tries/take";
import { planTry } from "./tries/tries";
import { changeSettings } from "./turn-settings/change";
import { settingsAt } from "./turn-settings/in-force";
import { keepSet, listSets } from "./turn-settings/sets";
import { settingsView } from "./turn-settings/view";

/**
 * A `query` reads, and runs none of the user's code. A `probe` runs some, and changes no thread. A `command` waits its
 * turn and may change one. A `signal` changes the session at once, also during a run.
 */
export type OperationKind = "query" | "probe" | "command" | "signal";

export const schemas = { ...requestArguments, ...standardArguments };

interface Results extends ResponseBodies {
  setBreakpoints: { breakpoints: BreakpointView[] };
  setFunctionBreakpoints: { breakpoints: BreakpointView[] };
  setDataBreakpoints: { breakpoints: BreakpointView[] };
  evaluate: { result: Value };
}

export type OperationName = keyof typeof schemas;
export type OperationInput<Name extends OperationName> = z.input<(typeof schemas)[Name]>;
export type OperationResult<Name extends OperationName> = Name extends keyof Results
  ? Results[Name] extends Record<string, never>
    ? void
    : Results[Name]
  : void;

type Work<Name extends OperationName> = (
  session: Debugger,
  args: z.output<(typeof schemas)[Name]>,
) => OperationResult<Name> | Promise<OperationResult<Name>>;

async function setBreakpoints(
  session: Debugger,
  reason: Breakpoint["reason"],
  requests: BreakpointRequest[],
): Promise<Results["setDataBreakpoints"]> {
  const breakpoints = session.breakpoints.views(session.breakpoints.replace(reason, requests));
  await session.updateHolds();
  return { breakpoints };
}

export const operations: { [Name in OperationName]: [OperationKind, Work<Name>] } = {
  "langgraph/status": ["query", (session) => session.status()],
  "langgraph/recentInput": ["query", (session, { id }) => ({ input: recentInput(session.scene().thread, id) })],
  "langgraph/inputForm": ["query", (session) => inputFormOf(session.scene(), session.target, session.settings)],
  "langgraph/diagram": ["query", (session, args) => drawDiagram(session.scene().shapes, args)],
  "langgraph/trace": ["query", (session, args) => traceOf(session.scene(args), args.compact)],
  "langgraph/history": ["query", (session, at) => ({ checkpoints: queries.history(session.scene(at)) })],
  "langgraph/turns": ["query", (session, at) => ({ turns: queries.turns(session.scene(at)) })],
  "langgraph/state": ["query", (session, args) => stateOf(session.scene(args), args)],
  "langgraph/overview": ["query", (session, args) => overviewOf(session.scene(args), args.spelled)],
  "langgraph/messages": ["query", (session, args) => messageRows(session.scene(args), args.key, args)],
  "langgraph/children": ["query", (session, args) => queries.children(session.scene(args), args)],
  "langgraph/value": ["query", (session, args) => ({ value: queries.value(session.scene(args), args) })],
  "langgraph/embedded": ["query", (_, { id }) => ({ base64: embeddedData(id) })],
  "langgraph/table": ["query", (session, args) => queries.table(session.scene(args), args)],
  "langgraph/changes": ["query", (session, args) => queries.stepChanges(session.scene(args), args.detailed)],
  "langgraph/compare": [
    "query",
    (session, { from, to, detailed }) => queries.comparison(session.scene(from), session.scene(to), detailed),
  ],
  "langgraph/origin": ["query", (session, args) => queries.origin(session.scene(args), args)],
  "langgraph/search": ["query", (session, { text }) => search(session.scene().thread, text)],
  "langgraph/digest": ["query", (session, { step }) => ({ text: openDigest(session.scene(), session.target, step) })],
  "langgraph/calls": ["query", (session, args) => ({ calls: queries.calls(session.scene(args), args) })],
  "langgraph/modelCall": [
    "query",
    (session, args) => modelCallView(session.scene(args), session.target.secrets, args.callId, args.whole),
  ],
  "langgraph/callMessages": ["query", (session, args) => callMessages(session.scene().thread, args)],
  "langgraph/callOfMessage": ["query", (session, args) => callOfMessage(session.scene(args), args)],
  "langgraph/heldCall": ["query", ({ focus }, args) => heldCallView(focus.thread, focus.liveness, args)],
  "langgraph/repeatedCalls": ["query", (session, at) => ({ tools: repeatedTools(session.scene(at)) })],
  "langgraph/findings": [
    "query",
    (session, { onBranch }) => ({
      findings: (onBranch ? queries.findingsOnBranch : queries.findings)(session.scene()),
    }),
  ],
  "langgraph/activity": ["query", (session, args) => ({ tasks: activityAt(session.scene(args), args) })],
  "langgraph/usage": ["query", (session) => usageReport(session.focus.thread, session.scene().position[0]?.checkpoint)],
  "langgraph/threads": [
    "query",
    ({ focus: { thread } }, { everyGraph }) => ({
      threads: thread.store.threads(everyGraph ? undefined : thread.graph),
    }),
  ],
  "langgraph/settings": [
    "query",
    (session, args) => settingsView(session.scene(args), session.target, session.settings, args.spelled),
  ],
  "langgraph/settingSets": ["query", ({ target }, { spelled }) => listSets(target, spelled)],
  "langgraph/files": ["query", ({ target }) => ({ files: target.files })],

  "langgraph/store": ["probe", (session, at) => storeView(session.scene(at), session.target)],
  "langgraph/sourceThreads": ["probe", (session, args) => sourceThreads(session, args)],
  // Only the load waits its turn, so that Reload can end a node that hangs.
  "langgraph/runNode": [
    "probe",
    async (session, args) => runNodeAlone(await session.inTurn(() => session.command({}, freshAside)), args),
  ],
  "langgraph/tryCall": [
    "probe",
    (session, args) =>
      session.tries.send(
        args,
        session.inTurn(() => session.command({}, planTry(args))),
      ),
  ],
  "langgraph/replay": [
    "probe",
    async (session, { launch, ...request }) => {
      const attributes = launch ? checked("launch", launchAttributes, launch) : session.graphLaunch;
      return { threads: await session.replays.run(attributes, request) };
    },
  ],
  "langgraph/saveAsTest": [
    "probe",
    async (session, args) => {
      const target = await session.target.fromFile();
      const { settings } = session;
      return saveAsTest({ runner: await target.runner(), scene: session.scene(args), target, settings }, args);
    },
  ],
  evaluate: [
    "probe",
    (session, { expression, ...at }) => {
      const { thread, position } = session.scene(at);
      const { heldCall, isAtCall } = session.focus.liveness;
      const callInput = isAtCall && /\binput\b/.test(expression) ? heldCall?.gate.input : undefined;
      return evaluatorOf(thread, session)(expression, position.at(-1)?.checkpoint, undefined, callInput);
    },
  ],

  launch: ["command", (session, launch) => session.launch(launch)],
  configurationDone: ["command", (session) => session.configurationDone()],
  restart: ["command", (session, args) => session.restart(args.arguments)],
  "langgraph/reload": ["command", async (session, args) => ({ reloaded: await session.reload(args) })],
  "langgraph/openThread": [
    "command",
    (session, args) => session.openThread(args, args.threadId, undefined, args.graph),
  ],
  "langgraph/followCalls": ["command", (session) => session.followCalls()],
  "langgraph/followStore": ["command", ({ focus }) => focus.followStore()],
  "langgraph/importThread": [
    "command",
    (session, args) =>
      session.openThread(args, args.threadId, (thread, planning) =>
        importInto(thread, args.source, { ...planning, transfers: session.transfers }),
      ),
  ],
  "langgraph/configure": [
    "command",
    async (session, args) => {
      const setSwitches = (): Promise<void> => (session.settings.configure(args), session.updateHolds());
      if (args.configurable || args.context) return session.command(args, changeSettings(args, setSwitches));
      await setSwitches();
      session.announce();
    },
  ],
  "langgraph/saveSettingSet": ["command", ({ target }, set) => keepSet(target, set)],
  "langgraph/renameSettingSet": [
    "command",
    ({ target }, { name, to }) => renameSet(setsFileOf(target.project.cwd), name, to),
  ],
  "langgraph/deleteSettingSet": ["command", ({ target }, { name }) => deleteSet(setsFileOf(target.project.cwd), name)],
  "langgraph/credentials": [
    "command",
    (session, { values }) => {
      session.settings.giveCredentials(settingsAt(session.scene()), values);
      session.announce();
    },
  ],
  "langgraph/applyToSource": [
    "command",
    (session, args) => session.command(args, applyToSource(session.transfers, args.preview)),
  ],

  continue: [
    "command",
    (session, at) => (session.leavesItToApplication() ? undefined : session.command(at, step("continue"))),
  ],
  next: ["command", (session, at) => session.command(at, step("next"))],
  stepIn: ["command", (session, at) => session.command(at, step("stepIn"))],
  stepOut: ["command", (session, at) => session.command(at, step("stepOut"))],
  "langgraph/send": [
    "command",
    (session, args) =>
      session.command(
        args,
        newTurn(args.input, args.stopOnEntry ?? false, (turn) => session.settings.forTurnAfter(turn, args)),
      ),
  ],
  "langgraph/resume": [
    "command",
    (session, args) => session.command(args, answer(args.value, args.interruptId, args.keepPace)),
  ],
  "langgraph/resumeAll": ["command", (session, args) => session.command(args, answerAll(args.answers, args.keepPace))],
  "langgraph/releaseCall": ["command", (session, args) => session.command(args, releaseCall(args))],
  "langgraph/takeReply": ["command", (session, args) => session.command({ stopId: args.stopId }, takeReply(args))],
  "langgraph/approve": ["command", (session, at) => session.command(at, approve)],
  "langgraph/askAgain": ["command", (session, args) => session.command(args, askAgain(args.keepPace))],

  stepBack: ["command", (session, at) => session.command(at, stepBack)],
  reverseContinue: ["command", (session, at) => session.command(at, reverseContinue(session.breakpoints))],
  "langgraph/rewind": [
    "command",
    (session, { stopId, checkpointId }) => session.command({ stopId }, rewind(checkpointId)),
  ],

  "langgraph/edit": [
    "command",
    (session, { values, taskId, ...at }) =>
      session.command(at, edit(taskId === undefined ? replaceKeys(values) : replaceSendKeys(taskId, values))),
  ],
  "langgraph/setValue": [
    "command",
    (session, args) => session.command(args, edit(replaceValue(args.path, args.value))),
  ],
  "langgraph/removeMessages": ["command", (session, args) => session.command(args, remove(withIds(args.ids), args))],
  "langgraph/trimMessages": ["command", (session, args) => session.command(args, remove(allButLast(args.keep), args))],
  "langgraph/clearMessages": ["command", (session, args) => session.command(args, remove(all, args))],
  "langgraph/repairMessages": [
    "command",
    (session, args) => session.command(args, remove(repaired(args.waiting), args)),
  ],
  "langgraph/putStoreItem": ["command", (session, args) => session.command(args, editItem(args))],
  "langgraph/deleteStoreItem": [
    "command",
    (session, args) => session.command(args, editItem({ ...args, value: null })),
  ],
  "langgraph/undo": ["command", (session, at) => session.command(at, edit(undo))],
  "langgraph/route": ["command", (session, args) => session.command(args, edit(route(args.next)))],
  "langgraph/askRouter": ["command", (session, at) => session.command(at, askRouter)],

  pause: ["signal", (session) => session.pause()],
  "langgraph/stopTries": ["signal", ({ tries }) => tries.stop()],
  "langgraph/stopReplays": ["signal", ({ replays }) => replays.stop()],
  "langgraph/reply": ["signal", ({ prompts }, { id, text }) => prompts.reply(id, text ?? undefined)],
  "langgraph/notebookCells": ["signal", (session, { path, cells }) => session.setUnsavedCells(path, cells)],
  setBreakpoints: [
    "signal",
    async (session, args) => {
      const breakpoints = session.breakpoints.views(session.breakpoints.replaceLines(args.file, args.breakpoints));
      await session.updateHolds();
      return { breakpoints };
    },
  ],
  setFunctionBreakpoints: [
    "signal",
    (session, { breakpoints }) =>
      setBreakpoints(
        session,
        "function breakpoint",
        breakpoints.map(({ name, ...rest }) => ({ path: name, ...rest })),
      ),
  ],
  setDataBreakpoints: [
    "signal",
    (session, { breakpoints }) =>
      setBreakpoints(
        session,
        "data breakpoint",
        breakpoints.map(({ dataId, ...rest }) => ({ path: dataId, ...rest })),
      ),
  ],
  setExceptionBreakpoints: [
    "signal",
    (session, { filters }) => {
      session.breakpoints.catchFailedCalls(filters.includes(FAILED_CALLS));
      return session.updateHolds();
    },
  ],
  "langgraph/lineDebuggers": [
    "signal",
    (session, { debuggers }) => {
      session.breakpoints.offerLineDebuggers(debuggers);
      if (session.isLoaded) session.lines.anticipate();
      return session.updateHolds();
    },
  ],
  "langgraph/lineSession": [
    "signal",
    (session, { attachId, state }) => {
      const { lines, focus } = session;
      if (state === "attached" || state === "detached") lines.settle(attachId, state);
      else if (lines.isCurrent(attachId)) focus.followLineDebugger(state);
      void session.updateHolds();
    },
  ],
};

export function isOperation(name: string): name is OperationName {
  return Object.hasOwn(operations, name);
}

/** Checks the arguments, and rejects with a `UserError` for whatever the user can mend. */
export async function perform<Name extends OperationName>(
  session: Debugger,
  name: Name,
  args: OperationInput<Name>,
): Promise<OperationResult<Name>> {
  const [kind, work] = operations[name];
  const given = checked(name, schemas[name], args) as z.output<(typeof schemas)[Name]>;
  if (kind === "query") return session.look(() => work(session, given));
  return kind === "command" ? session.inTurn(() => work(session, given)) : work(session, given);
}
