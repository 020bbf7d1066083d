/**
 * Lists and input boxes that stay open. When one closes, VS Code gives the focus back to a webview a moment later,
 * which would close the one that has opened meanwhile.
 */
import * as vscode from "vscode";

/** How long after opening a list the loss of focus is not yet taken as the user's leaving it. */
const SETTLING_MS = 1000;

type ListOptions = Pick<vscode.QuickPickOptions, "placeHolder" | "matchOnDescription" | "matchOnDetail">;

/** Shows the list, and gives what the user accepts in it. */
export function acceptedIn<Item extends vscode.QuickPickItem>(list: vscode.QuickPick<Item>): Promise<Item | undefined> {
  list.ignoreFocusOut = true;
  const settling = setTimeout(() => (list.ignoreFocusOut = false), SETTLING_MS);
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      const [item] = list.selectedItems;
      if (!item) return;
      resolve(item);
      list.hide();
    });
    list.onDidHide(() => {
      clearTimeout(settling);
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}

export function pick<Item extends vscode.QuickPickItem>(
  items: Item[],
  { placeHolder, ...matching }: ListOptions,
): Promise<Item | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  return acceptedIn(Object.assign(list, { items, placeholder: placeHolder, ...matching }));
}

/** Like `ask`, it stays until it is answered or cancelled, so that a stray click loses nothing. */
export async function pickMany<Item extends vscode.QuickPickItem>(
  items: Item[],
  options: ListOptions,
): Promise<Item[] | undefined> {
  return vscode.window.showQuickPick(items, { ...options, canPickMany: true, ignoreFocusOut: true });
}

export async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true });
}
