/** The input box for code that reads the terminal. */
import * as vscode from "vscode";
import type { Prompt } from "../../protocol/client/prompts";
import { setContext } from "../context-keys";
import { plain } from "../notifications";

/** The panel has all of a longer one. */
const SHOWN_LENGTH = 300;
const CANCEL = { iconPath: new vscode.ThemeIcon("close"), tooltip: "Cancel (Escape)" };

/**
 * VS Code hides a box both at Escape and for another picker, and does not say which. So Escape is bound to `cancelShown`,
 * and a box that is hidden in any other way keeps its question open.
 */
let shown: PromptBox | undefined;

export function cancelShown(): void {
  shown?.cancel();
}

export class PromptBox {
  private open?: { prompt: Prompt; box: vscode.InputBox };

  constructor(
    private readonly reply: (id: number, text: string | undefined) => void,
    private readonly changed: () => void,
  ) {}

  get prompt(): Prompt | undefined {
    return this.open?.prompt;
  }

  ask(prompt: Prompt): void {
    const box = vscode.window.createInputBox();
    const text = prompt.text.trim();
    box.title = prompt.secret ? "The graph's code asks for a secret" : "The graph's code asks";
    box.prompt = plain(text.length > SHOWN_LENGTH ? `…${text.slice(-SHOWN_LENGTH)}` : text);
    box.placeholder = prompt.secret ? "Never stored. To change it later, stop and run again." : "";
    box.password = prompt.secret;
    // The answer is often copied from another window.
    box.ignoreFocusOut = true;
    box.buttons = [CANCEL];
    box.onDidAccept(() => this.answer(box.value));
    box.onDidTriggerButton(() => this.cancel());
    box.onDidHide(() => this.open?.box === box && this.noteShown(false));
    this.open = { prompt, box };
    this.show();
    this.changed();
  }

  show(): void {
    if (!this.open) return;
    this.open.box.show();
    this.noteShown(true);
  }

  cancel(): void {
    this.answer(undefined);
  }

  /** Without a reply. */
  close(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    open.box.dispose();
    this.noteShown(false);
    this.changed();
  }

  private answer(text: string | undefined): void {
    if (this.prompt) this.reply(this.prompt.id, text);
    this.close();
  }

  private noteShown(isShown: boolean): void {
    if (isShown || shown === this) shown = isShown ? this : undefined;
    setContext("asking", shown !== undefined);
  }
}
