/** What particular editors need that DAP does not ask for. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import { isTypedObject } from "../protocol/typed-json";
import type { Context } from "./handlers";

const MOVES = ["continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue"];
const LAUNCH_OBJECTS = ["env", "configurable", "context"];

const isNeovim = ({ clientID = "" }: Context["client"]): boolean => /n(eo)?vim/i.test(clientID);

/**
 * nvim-dap takes the thread for running as soon as it sends a step, and moves it no more until it hears of a stop. So a
 * refused step, and a pause that finds nothing running, are followed by the last stop again.
 */
export function needsStopAgain({ client }: Context, { command, success }: DebugProtocol.Response): boolean {
  return isNeovim(client) && (success ? command === "pause" : MOVES.includes(command));
}

/** Helix 25.07 forgets a session's first stop, and one that reaches it before it has dealt with a step's response. */
export function needsEachStopTwice({ client }: Context): boolean {
  return client.clientID === "hx";
}

/** Helix reads the body of a response that has none in DAP, and takes an empty object for a failure. */
export function takesEmptyBody({ client }: Context): boolean {
  return client.clientID !== "hx";
}

/** Lua has one empty table for both, and writes it as `[]`. From any other client, such an input is meant as a list. */
export function withEmptyObjects(context: Context, command: string, args: unknown): unknown {
  if (isEmptyList(args)) return {};
  if (!isTypedObject(args)) return args;
  if (command === "restart") return { arguments: withEmptyObjects(context, "launch", args.arguments) };
  if (command !== "launch") return args;
  const objects = isNeovim(context.client) ? [...LAUNCH_OBJECTS, "input"] : LAUNCH_OBJECTS;
  const emptied = objects.filter((name) => isEmptyList(args[name]));
  return { ...args, ...Object.fromEntries(emptied.map((name) => [name, {}])) };
}

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
