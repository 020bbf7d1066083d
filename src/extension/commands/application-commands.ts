/** What the editor adds to a session of an application: breakpoints with no diagram, and news of a call out of view. */
import path from "node:path";
import * as vscode from "vscode";
import { nodeNamesIn } from "../../project/applications";
import { isInside } from "../../project/files";
import type { NodePath } from "../../protocol/client/views";
import type { SessionState } from "../../protocol/webview/messages";
import { readEach, SOURCES, usersFiles } from "../launch/graphs";
import { inform, plain } from "../notifications";
import { acceptedIn } from "../quick-input";
import type { Workbench } from "../workbench";

type Item = vscode.QuickPickItem & { path: NodePath };

/** Before the first call no graph is known, so it offers the names in the source, and takes any other. */
export async function askForNode(cwd: string): Promise<NodePath | undefined> {
  const files = (await usersFiles(SOURCES)).filter(({ fsPath }) => isInside(cwd, fsPath));
  const found = await readEach(files, (_, text) => nodeNamesIn(text));
  const items = [...new Set([...found.values()].flat())].map((name): Item => {
    const places = [...found].flatMap(([file, names]) => (names.includes(name) ? path.relative(cwd, file) : []));
    return { label: plain(name), description: plain(places.join(", ")), path: name };
  });
  const list = vscode.window.createQuickPick<Item>();
  Object.assign(list, { items, placeholder: "Choose or type the node to stop before", matchOnDescription: true });
  list.onDidChangeValue((typed) => {
    const name = typed.trim();
    const isOther = name !== "" && !items.some(({ path }) => path === name);
    list.items = isOther ? [...items, { label: "$(add) A node of this name", alwaysShow: true, path: name }] : items;
  });
  return (await acceptedIn(list))?.path;
}

/** A request that hangs needs a reason on the screen, but the panel must not cover what the user is typing in. */
export function tellOfHeldCalls({ sessions, screen }: Workbench): vscode.Disposable {
  let told = "";
  return sessions.onDidChange(async (state: SessionState) => {
    const status = state.phase === "ready" ? state.status : undefined;
    const isHeld = status?.phase === "stopped" && status.application?.isCallOpen === true;
    // Each of its later steps is no news.
    const call = status?.application?.isCallOpen ? JSON.stringify([status.graph.key, status.threadId]) : "";
    const isNews = isHeld && call !== told && !screen.panel.isVisible;
    if (isHeld || call === "") told = call;
    if (isNews && (await inform(`A call of ${status.graph.name} is held. ${status.description}.`, "Show")))
      await screen.show();
  });
}
