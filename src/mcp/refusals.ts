/** A refusal in the tools' words. The session words its remedies for an editor or the command line. */
import { messageOf, UserError } from "../protocol/errors";
import { placeText } from "../session/digest/texts";
import type { Answer } from "./answer";
import { OwnRefusal } from "./errors";

const IN_ARGUMENTS: [string | RegExp, string][] = [
  ["--from-step", "fromStep"],
  [/--(answer|graph|configurable|context)\b/g, "`$1`"],
  ["Check the path, and --cwd.", "Check the path."],
  ["Make it the next node and step.", "Run its step with continue_thread."],
  ["add --allow-calls-at-load", "start this server with --allow-calls-at-load"],
];

const NEXT: Record<string, string> = {
  "unknown-thread": "give one of those ids. list_threads has all of them.",
  "unknown-graph": "leave `graph` out, or give one of those. list_graphs has the project's graphs.",
  "unknown-checkpoint": "show_thread lists the steps, each with its id in brackets.",
  "unknown-call": "give the `step` and the `index` of one of those.",
  "no-graph": "give `graph` as list_graphs prints it.",
  "thread-in-use":
    "every tool that only reads still works on it, and so does run_node. To change it, ask the user to stop the debug session that has it open. Or call run_graph with no threadId.",
  "unknown-key":
    "use those keys. Inside a subgraph the state is that subgraph's, and fromStep goes to a step outside it.",
  "node-threw": "fix the node, save it, and call run_node again.",
};

export function inArguments(text: string): string {
  return IN_ARGUMENTS.reduce((worded, [flag, name]) => worded.replace(flag, name), text);
}

export function refusalOf(error: unknown, reword: (text: string) => string): Answer {
  if (error instanceof OwnRefusal) return { lead: error.message };
  if (!(error instanceof UserError))
    return {
      lead: "The debugger failed.",
      data: messageOf(error),
      next: "try again. list_threads shows what is stored.",
    };
  return {
    lead: `That did not work (${error.code}).`,
    data: inArguments(reword(error.message)) + placeText(error.source),
    next: NEXT[error.code] ?? "put that right, and call this tool again.",
  };
}
