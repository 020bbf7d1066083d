/** Images and files: attaching one to the input, and saving one that a message holds. */
import path from "node:path";
import * as vscode from "vscode";
import { checkAttachedSize, type EmbeddedFile } from "../../protocol/webview/attachments";
import { inform } from "../notifications";
import type { Workbench } from "../workbench";
import { askWhereToSave } from "./save-file";

export async function attachImage({ sessions, screen }: Workbench): Promise<void> {
  const chosen = await vscode.window.showOpenDialog({
    title: "Attach Image",
    openLabel: "Attach",
    defaultUri: vscode.Uri.file(sessions.ready.status.graph.cwd),
    filters: { Images: ["png", "jpg", "jpeg", "gif", "webp"] },
    canSelectMany: true,
  });
  if (!chosen) return;
  const files = await Promise.all(chosen.map(read));
  screen.panel.show();
  screen.graphPage.deliver({ kind: "attach", files });
  screen.graphPage.deliver({ kind: "focusComposer" });
}

async function read(uri: vscode.Uri): Promise<EmbeddedFile> {
  const name = path.posix.basename(uri.path);
  checkAttachedSize(name, (await vscode.workspace.fs.stat(uri)).size);
  return { name, base64: Buffer.from(await vscode.workspace.fs.readFile(uri)).toString("base64") };
}

export async function saveFile({ sessions }: Workbench, { name, base64 }: EmbeddedFile): Promise<void> {
  const target = await askWhereToSave(sessions.ready.status.graph.cwd, name, "Save Attachment");
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(base64, "base64"));
  void inform(`The file is in ${vscode.workspace.asRelativePath(target)}.`);
}
