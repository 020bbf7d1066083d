/** Answers the pages' calls: what they ask of the editor here, and the rest through the adapter. */
import * as vscode from "vscode";
import type { EditorActions } from "../../protocol/webview/messages";
import { errors } from "../errors";
import { settings } from "../settings";
import { copyOpen } from "./coding-agents";
import { findNode } from "./find-node";
import { saveFile } from "./attachment-commands";
import { deleteSettingSet, renameSettingSet, saveSettingSet } from "./setting-set-commands";
import { compare, runNode, saveAsTest, saveDiagram, setBreakpoint } from "./step-commands";
import { switchThread } from "./thread-commands";
import type { Call } from "../panels/webview-host";
import type { Workbench } from "../workbench";

type Handlers = { [Name in keyof EditorActions]: (bench: Workbench, input: EditorActions[Name]) => unknown };

const handlers: Handlers = {
  "editor/debug": ({ sessions }, { action, ...madeAt }) =>
    (action === "stop" ? sessions.current : sessions.ready)?.act(action, madeAt),
  "editor/runGraph": ({ launcher }) => launcher.runAgain(),
  "editor/debugApplication": ({ launcher }) => launcher.debugApplication(),
  "editor/addBreakpoint": (bench) => setBreakpoint(bench, "toggle"),
  "editor/openSource": (bench, location) => bench.openSource(location),
  "editor/showConsole": () => vscode.commands.executeCommand("workbench.panel.repl.view.focus"),
  "editor/loadWithCalls": ({ sessions: { current }, launcher }) =>
    current?.state.phase === "ready" ? current.reloadWithCalls() : launcher.reopen({ allowCallsAtLoad: true }),
  "editor/openLink": (_, { url }) => {
    if (!/^https?:\/\//i.test(url)) throw errors.badLink();
    return vscode.env.openExternal(vscode.Uri.parse(url));
  },
  "editor/copy": (_, { text }) => vscode.env.clipboard.writeText(text),
  "editor/copyForAgent": (bench, { step }) => copyOpen(bench, step),
  "editor/openFile": ({ valueTabs }, { name, base64 }) => valueTabs.view(name, Buffer.from(base64, "base64")),
  "editor/saveFile": saveFile,
  "editor/toggleBreakpoint": ({ breakpoints, sessions }, { path }) =>
    breakpoints.toggle(sessions.ready.status.graph, path),
  "editor/editBreakpoint": ({ breakpoints, sessions }, { path }) => breakpoints.edit(sessions.ready.status.graph, path),
  "editor/findNode": findNode,
  "editor/exportDiagram": saveDiagram,
  "editor/streamReplies": async ({ sessions }, { streamTokens }) => {
    await sessions.ready.request("langgraph/configure", { streamTokens });
    await settings.rememberStreamTokens(streamTokens);
  },
  "editor/saveSettingSet": saveSettingSet,
  "editor/renameSettingSet": renameSettingSet,
  "editor/deleteSettingSet": deleteSettingSet,
  "editor/showPrompt": ({ sessions }) => sessions.current?.promptBox.show(),
  "editor/cancelPrompt": ({ sessions }) => sessions.current?.promptBox.cancel(),
  "editor/pickThread": switchThread,
  "editor/editJson": ({ valueTabs }, { path, checkpointId }) => valueTabs.edit(path, checkpointId),
  "editor/compareWith": (bench, { checkpointId }) => compare(bench, checkpointId),
  "editor/openDiff": ({ valueTabs }, comparison) => valueTabs.diff(comparison),
  "editor/runNode": (bench, { path }) => runNode(bench, path),
  "editor/saveAsTest": (bench, { checkpointId }) => saveAsTest(bench, checkpointId),
};

export async function answerCall(bench: Workbench, { name, input }: Call): Promise<unknown> {
  if (name.startsWith("langgraph/")) return bench.sessions.ready.relay.request(name, input);
  await handlers[name as keyof EditorActions](bench, input as never);
  return undefined;
}
