/** Notifications and dialogs, in which users' text stays text. */
import * as vscode from "vscode";
import { messageOf, UserError } from "../protocol/errors";
import type { SourceLocation } from "../protocol/graph";

const ZERO_WIDTH_SPACE = "\u200b";

/** Notifications, progress and input boxes turn `[label](command:…)` into a link, and labels `$(name)` into an icon. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function inform(message: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(plain(message), ...buttons);
}

export function withProgress<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

/** A modal question. True if the user pressed `button`. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

export async function showFailure(error: unknown, open: (source: SourceLocation) => Promise<void>): Promise<void> {
  if (error instanceof UserError && error.code === "cancelled") return;
  const source = error instanceof UserError ? error.source : undefined;
  const buttons = source ? ["Show the Line"] : [];
  if ((await vscode.window.showErrorMessage(plain(messageOf(error)), ...buttons)) && source) await open(source);
}
