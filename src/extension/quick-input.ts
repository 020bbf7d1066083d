/**
 * Lists and input boxes that keep the keyboard. When one closes, as the palette does, VS Code gives the focus back to
 * a webview a moment later, and so takes it from the one that has opened meanwhile.
 */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

/** That moment, on a machine that is not busy. */
const HANDOVER_MS = 120;
/** How long after opening the loss of focus is not yet taken as the user's doing. */
const SETTLING_MS = 1000;

type ListOptions = Pick<vscode.QuickPickOptions, "placeHolder" | "matchOnDescription" | "matchOnDetail">;

/** VS Code's Focus Quick Open is no help: it moves the focus from the box to the list, where typing is lost. */
async function keepingFocus<Answer>(open: () => Thenable<Answer>, onSettled?: () => void): Promise<Answer> {
  await delay(HANDOVER_MS);
  const settling = setTimeout(() => onSettled?.(), SETTLING_MS);
  try {
    return await open();
  } finally {
    clearTimeout(settling);
  }
}

/** Shows the list, and gives what the user accepts in it. It stays open for an item that is no answer. */
export function acceptedIn<Item extends vscode.QuickPickItem>(
  list: vscode.QuickPick<Item>,
  isAnswer: (item: Item) => boolean = () => true,
): Promise<Item | undefined> {
  list.ignoreFocusOut = true;
  const open = (): Promise<Item | undefined> =>
    new Promise((resolve) => {
      list.onDidAccept(() => {
        const [item] = list.selectedItems;
        if (!item || !isAnswer(item)) return;
        resolve(item);
        list.hide();
      });
      list.onDidHide(() => {
        resolve(undefined);
        list.dispose();
      });
      list.show();
    });
  return keepingFocus(open, () => (list.ignoreFocusOut = false));
}

export function pick<Item extends vscode.QuickPickItem>(
  items: Item[],
  { placeHolder, ...matching }: ListOptions,
): Promise<Item | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  return acceptedIn(Object.assign(list, { items, placeholder: placeHolder, ...matching }));
}

/** Like `ask`, it stays until it is answered or cancelled, so that a stray click loses nothing. */
export function pickMany<Item extends vscode.QuickPickItem>(
  items: Item[],
  options: ListOptions,
): Promise<Item[] | undefined> {
  return keepingFocus(() =>
    vscode.window.showQuickPick(items, { ...options, canPickMany: true, ignoreFocusOut: true }),
  );
}

export function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return keepingFocus(() => vscode.window.showInputBox({ ...options, ignoreFocusOut: true }));
}
