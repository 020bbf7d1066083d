/** The tools of the coding agents' server: their listing, and one call from its arguments to its text. */
import * as z from "zod";
import { cut } from "../session/digest/fit";
import { answerText, PAGE_LENGTH } from "./answer";
import { mcpErrors } from "./errors";
import { refusalOf } from "./refusals";
import { Runs, type Outcome } from "./runs";
import type { Caller, ToolListing, ToolService } from "./service";
import type { Tool } from "./tool";
import { showCall } from "./tools/calls";
import { compareBranches } from "./tools/compare";
import { listGraphsTool, listThreads, showThread } from "./tools/listing";
import { replayThreads } from "./tools/replay";
import { checkRun, continueThreadTool, removeMessages, runGraph, runNode } from "./tools/running";
import { readValue, searchThread, whoWrote } from "./tools/values";
import { Workspace, type ServerOptions } from "./workspace";

const TOOLS = [
  ...[listGraphsTool, listThreads, showThread, runGraph, continueThreadTool, checkRun],
  ...[searchThread, whoWrote, readValue, showCall, compareBranches, removeMessages, runNode, replayThreads],
];

const INSTRUCTIONS = `A debugger for the LangGraph graphs of this project, in TypeScript or Python. It needs no change to their code.
Run a graph with run_graph, or read what the user ran with show_thread. Start from the error and the findings. Trace a wrong value with who_wrote or search_thread, and a wrong reply with show_call. Then fix the code, save it, and run only the faulty step again with continue_thread and fromStep.
A thread is a conversation with all of its steps. A step is named by its number, or by the id in brackets, which also reaches into subgraphs. Running from the past makes a branch, and nothing is lost.`;

/** What zod writes, and no client needs. */
const NEEDLESS = ["$schema", "minLength", "maximum"];

export class ToolServer implements ToolService {
  readonly instructions = INSTRUCTIONS;
  readonly listing = TOOLS.map(listingOf);
  private readonly workspace: Workspace;
  private readonly runs: Runs;

  constructor(options: ServerOptions) {
    this.workspace = new Workspace(options);
    this.runs = new Runs(this.workspace);
  }

  async call(name: string, given: unknown, caller: Caller): Promise<{ text: string; isError: boolean }> {
    const { workspace } = this;
    const resultOf = (outcome: Outcome, page = 1): { text: string; isError: boolean } => {
      const { run, isError = false } = outcome;
      const askFor = (next: number): string =>
        run ? `call check_run with runId "${run.id}" and page: ${next}` : `call ${name} again with page: ${next}`;
      return { text: answerText(outcome, workspace.hide, page, askFor), isError };
    };
    try {
      const tool = TOOLS.find((each) => each.name === name)!;
      const args = argumentsOf(tool, given);
      await this.runs.cancellations();
      const outcome = await tool.work(args, { workspace, runs: this.runs, caller });
      return resultOf(outcome, typeof args.page === "number" ? args.page : 1);
    } catch (error) {
      const { data = "", ...refusal } = refusalOf(error, workspace.options.reword);
      // No call gives a second page of it.
      return resultOf({ ...refusal, data: cut(workspace.hide(data), PAGE_LENGTH), isError: true });
    }
  }

  /** Ends every run. */
  close(): Promise<void> {
    return this.runs.close();
  }
}

function listingOf({ name, kind, description, arguments: shape }: Tool): ToolListing {
  const schema = JSON.stringify(z.toJSONSchema(z.object(shape), { io: "input" }), (key, value: unknown) =>
    NEEDLESS.includes(key) || (/^(additionalP|p)roperties$/.test(key) && JSON.stringify(value) === "{}")
      ? undefined
      : value,
  );
  // The user's code may do anything.
  const annotations =
    kind === "query" ? { readOnlyHint: true, openWorldHint: false } : { readOnlyHint: false, destructiveHint: true };
  return { name, description, inputSchema: JSON.parse(schema) as ToolListing["inputSchema"], annotations };
}

function argumentsOf({ name, arguments: shape }: Tool, given: unknown): Record<string, unknown> {
  const isValid = (key: string, value: unknown): boolean =>
    Object.hasOwn(shape, key) && z.safeParse(shape[key]!, value).success;
  // Some models fill in every argument, with one of these for those that they do not mean.
  const meant = Object.entries(given ?? {}).filter(
    ([key, value]) => (value !== null && value !== "") || isValid(key, value),
  );
  const args: Record<string, unknown> = Object.fromEntries(meant);
  const result = z.strictObject(shape).safeParse(args);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path: [key], message }) =>
    key === undefined ? message : `"${String(key)}"${Object.hasOwn(args, key) ? `: ${message}` : " is missing"}`,
  );
  const names = Object.keys(shape).map((key) => (isValid(key, undefined) ? key : `${key} (required)`));
  throw mcpErrors.badArguments(name, problems, names);
}
