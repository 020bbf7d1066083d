/** The webview's only line to the extension: calls, pushed messages, and settings that outlive the page. */
import { effect, signal, type Signal } from "@preact/signals";
import { messageOf, UserError } from "../../src/protocol/errors";
import type { SourceLocation } from "../../src/protocol/graph";
import {
  MOVED_ON,
  type CallInput,
  type CallName,
  type CallResult,
  type FromWebview,
  type ToWebview,
} from "../../src/protocol/webview/messages";

const editor = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let lastId = 0;

/** Why the user's last action failed, until it is dismissed or another is tried. */
export const failure = signal<{ message: string; source?: SourceLocation }>();

export function showFailure(error: unknown): void {
  failure.value = { message: messageOf(error), source: error instanceof UserError ? error.source : undefined };
}

/** Returns the function that stops listening. */
export function onMessage(listener: (message: ToWebview) => void): () => void {
  const receive = (event: MessageEvent<ToWebview>): void => listener(event.data);
  window.addEventListener("message", receive);
  return () => window.removeEventListener("message", receive);
}

onMessage((message) => {
  if (message.kind !== "result" && message.kind !== "failure") return;
  const caller = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.kind === "result") caller?.resolve(message.result);
  else caller?.reject(new UserError(message.code, message.message, message.source));
});

export function announceReady(): void {
  editor.postMessage({ kind: "ready" } satisfies FromWebview);
}

export function call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallResult<Name>> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    editor.postMessage({ kind: "call", id: lastId, name, input });
  });
}

export function isMovedOn(error: unknown): boolean {
  return error instanceof UserError && error.code === MOVED_ON;
}

/**
 * A call that the user asked for by a click. If it fails, the view says why and the result is `undefined`. A click
 * that the one before it has overtaken is no failure.
 */
export async function act<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallResult<Name> | undefined> {
  failure.value = undefined;
  try {
    return await call(name, input);
  } catch (error) {
    if (!isMovedOn(error)) showFailure(error);
    return undefined;
  }
}

/** A signal whose value is still there when VS Code builds the webview again. */
export function remembered<T>(key: string, initial: T): Signal<T> {
  const setting = signal((editor.getState()?.[key] as T | undefined) ?? initial);
  effect(() => editor.setState({ ...editor.getState(), [key]: setting.value }));
  return setting;
}
