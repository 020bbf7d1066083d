/** The host and the runners word a remedy for a launch configuration. On the command line it is a flag. */
import { messageOf, UserError } from "../protocol/errors";
import { ALLOW_CALLS } from "../session/targets/errors";

const IN_FLAGS: [string | RegExp, string][] = [
  [ALLOW_CALLS, "add --allow-calls-at-load"],
  [/(?:the )?"runtimeExecutable"(?: attribute| in the launch configuration)?/g, "--runtime"],
  [', or run "Python: Select Interpreter"', ""],
  [', and "runtimeArgs",', ","],
  ["remove the attribute", "remove the flag"],
  ['"envFile"', "--env-file"],
  ['"env" in the launch configuration', "the file of --env-file"],
  ['the "storage" attribute', "--storage"],
  ['Set "cwd"', "Set --cwd"],
  ['the path in "graph", and "cwd"', "the path, and --cwd"],
];

export function withFlags(text: string): string {
  return IN_FLAGS.reduce((worded, [attribute, flag]) => worded.replace(attribute, flag), text);
}

export function inFlags(error: unknown): string {
  return error instanceof UserError ? withFlags(error.message) : messageOf(error);
}
