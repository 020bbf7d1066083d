/** What the panel's boxes do, for an editor that has only a debug console. */
import type { CallRelease } from "../protocol/client/held-calls";
import type { InterruptView } from "../protocol/client/views";
import { isTypedObject, parseTypedJson, typedJsonText } from "../protocol/typed-json";
import type { Json } from "../protocol/values";
import { heldCallView } from "../session/calls/held-call";
import type { Debugger } from "../session/debugger";
import { overviewOf } from "../session/inspect/state";
import { abbreviated } from "../session/inspect/abbreviation";
import { parseInput } from "../session/input";
import { perform } from "../session/operations";
import { adapterErrors } from "./errors";

/** Neither language has an expression that begins so. nvim-dap keeps the commands with a dot for itself. */
const COMMAND = /^\s*\/(answer|send|change|fail|again)(?:\s+(.*?))?\s*$/s;

/** Resolves with what to show, or with nothing for a text that is no command. */
export async function runConsoleCommand(session: Debugger, text: string): Promise<string | undefined> {
  const [, name, given] = COMMAND.exec(text) ?? [];
  if (name === undefined) return undefined;
  if (name === "again") return release(session, {});
  if (!given) throw adapterErrors.commandNeedsValue(name);
  if (name === "send") {
    await perform(session, "langgraph/send", { input: parseInput(given) });
    return "Sent.";
  }
  if (name === "change") return release(session, { input: parseInput(given) });
  if (name === "fail") return release(session, { error: given });
  const value = answerOf(given);
  const held = session.focus.liveness.heldCall?.gate.callKind;
  if (held)
    return release(session, { output: held === "model" && typeof value === "string" ? { content: value } : value });
  // Of several questions, it is for the one that `questionAt` has shown.
  const [first, second] = interruptsOf(session);
  await perform(session, "langgraph/resume", { value, interruptId: second && first?.id });
  return "Answered.";
}

/** The question that waits, and how to answer it. */
export function questionAt(session: Debugger): string | undefined {
  const [asked] = interruptsOf(session);
  return asked && `${asked.node} asks: ${typedJsonText(abbreviated(asked.value).value)}. Reply with /answer VALUE`;
}

/** The call that is held, and how to let it go. */
export function callAt({ focus }: Debugger): string | undefined {
  if (!focus.liveness.isAtCall) return undefined;
  const { kind, name, input, error } = heldCallView(focus.thread, focus.liveness, { brief: true, spelled: true });
  const last = kind === "model" && Array.isArray(input) ? input.at(-1) : undefined;
  const given = isTypedObject(last)
    ? `messages that end in ${typedJsonText(last.content ?? "")}`
    : typedJsonText(input);
  return `${name} is called with ${given}. Continue, or use ${error ? "/again" : "/fail MESSAGE"}, /change JSON or /answer VALUE`;
}

async function release(session: Debugger, given: CallRelease): Promise<string> {
  await perform(session, "langgraph/releaseCall", given);
  return "Released.";
}

function interruptsOf(session: Debugger): InterruptView[] {
  return overviewOf(session.scene(), true).interrupts;
}

/** Words need no quotes, but JSON with a slip in it is not taken for words. */
function answerOf(text: string): Json {
  try {
    return parseTypedJson(text);
  } catch {
    return /^[{["]/.test(text) ? parseInput(text, "The answer") : text;
  }
}
