/** Why a tool refuses. */
import { UserError } from "../protocol/errors";

/** It has only the server's own words, and so is not marked as data. */
export class OwnRefusal extends UserError {}

const list = (names: string[]): string => names.join(", ") || "none";

export const mcpErrors = {
  badArguments: (tool: string, problems: string[], names: string[]) =>
    new OwnRefusal("bad-arguments", `${problems.join("; ")}. The arguments of ${tool} are: ${list(names)}.`),
  oneOf: (...names: string[]) => new OwnRefusal("bad-arguments", `Give exactly one of: ${list(names)}.`),
  noPage: (page: number, pages: number) =>
    new OwnRefusal("no-page", `There is no page ${page}. Ask for ${pages > 1 ? `1 to ${pages}` : "page 1"}.`),
  nothingStored: (cwd: string) =>
    new OwnRefusal(
      "no-threads",
      `No threads are stored in ${cwd}. Make one with run_graph, or run the application under "langgraph-debugger record -- COMMAND".`,
    ),
  busy: (runId: string) =>
    new OwnRefusal(
      "running",
      `Run ${runId} is still at work on this thread. Wait for it or cancel it with check_run, or use another thread.`,
    ),
  unknownRun: (runId: string | undefined, known: string[]) =>
    new OwnRefusal(
      "unknown-run",
      `This server has no run${runId === undefined ? "" : ` ${runId}`}. It has: ${list(known)}. list_threads has what earlier runs stored.`,
    ),
  unknownGraph: (cause: string, graphs: string[]) =>
    new UserError("no-graph", `${cause}\nThe project's graphs: ${list(graphs)}`),
  badPath: (path: string) =>
    new OwnRefusal("bad-path", `Cannot read the path ${path}. Write it as in messages[3].content or files["a.txt"].`),
  unknownPath: (path: string, parent: string, members: string) =>
    new UserError("unknown-path", `The state has no value at ${path}. ${parent} has ${members}.`),
  unknownMessage: (id: string, rows: string[]) =>
    new UserError("unknown-message", `There is no message ${id} at that step. There are:\n${rows.join("\n")}`),
  noCall: (what: string, rows: string[]) =>
    new UserError(
      "unknown-call",
      `${what} ${rows.length > 0 ? `These are on the current branch:\n${rows.join("\n")}` : "No model or tool was called on the current branch."}`,
    ),
  oneBranch: () =>
    new OwnRefusal(
      "one-branch",
      "This thread has one branch. Give `from` as a step, or otherThreadId, or make a branch with continue_thread and fromStep.",
    ),
};
