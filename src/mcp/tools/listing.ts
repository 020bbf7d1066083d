/** What there is: graphs, threads, and one thread's digest. */
import { relative } from "node:path";
import * as z from "zod";
import { isFile } from "../../project/files";
import { listGraphs, type ProjectGraph } from "../../project/list-graphs";
import { samplePathOf } from "../../project/sample-input";
import { distinctFindings } from "../../protocol/client/findings";
import { counted } from "../../protocol/counted";
import { messageOf, UserError } from "../../protocol/errors";
import { placeOf, threadsOfGraph } from "../../session/digest/choice";
import { inputRows } from "../../session/digest/graph-input";
import { endingOf } from "../../session/digest/outline";
import { findingsOnBranch } from "../../session/inspect/queries";
import { errorAt } from "../../session/inspect/state";
import { errorText, line } from "../../session/inspect/story/wording";
import type { Scene } from "../../session/scene";
import { idText } from "../answer";
import { mcpErrors } from "../errors";
import { graph, onThread, page, step, tool } from "../tool";
import { graphOf, type Listed, type Workspace } from "../workspace";
import { stepAnswer, threadAnswer } from "./digest";

const THREADS_AT_ONCE = 25;
const MOST_GRAPHS = 40;

/** A graph that is not found is refused with those that are. */
export function listingGraphs<Result>(cwd: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    const isUnknown = error instanceof UserError && ["no-file", "no-graph"].includes(error.code);
    throw isUnknown ? unknownGraph(error.message, cwd) : error;
  });
}

function unknownGraph(cause: string, cwd: string): Error {
  const names = listGraphs(cwd).graphs.map((found) => found.graph);
  return mcpErrors.unknownGraph(cause, names.slice(0, MOST_GRAPHS));
}

export const listGraphsTool = tool({
  name: "list_graphs",
  kind: "query",
  description:
    "The project's LangGraph graphs, each as the other tools take it in `graph`, with what is known of its input. Runs no code.",
  arguments: { page },
  async work(_, { workspace }) {
    const { options } = workspace;
    const { graphs, problems } = listGraphs(options.cwd);
    const threads = await workspace.threads().catch((error: unknown) => (problems.push(messageOf(error)), []));
    const rows: string[] = [];
    for (const found of graphs) {
      const { graph, file, cell, line } = found;
      rows.push(`${graph} (${relative(options.cwd, file)}${cell ? `, cell ${cell}, line ` : ":"}${line})`);
      for (const row of await knownInput(found, threads, workspace)) rows.push(`  ${row}`);
    }
    return {
      lead: `${counted(graphs.length, "graph")} in ${options.cwd}.`,
      data: [...problems, ...rows].join("\n"),
      next: "run_graph runs one. It also takes file:export for a graph that is not listed. list_threads has earlier runs.",
    };
  },
});

async function knownInput({ graph, file }: ProjectGraph, threads: Listed[], workspace: Workspace): Promise<string[]> {
  const { cwd } = workspace.options;
  const [newest] = threads.length > 0 ? threadsOfGraph(threads, cwd, graph) : [];
  // list_threads says what is wrong with one that cannot be read.
  const stored = newest ? await workspace.read(newest, inputRows).catch(() => []) : [];
  const sample = samplePathOf(file);
  return isFile(sample) ? [...stored, `a sample input is in ${relative(cwd, sample)}`] : stored;
}

export const listThreads = tool({
  name: "list_threads",
  kind: "query",
  description:
    "The stored threads, newest first, with how each stopped: yours, the user's from the editor, and recorded ones of applications.",
  arguments: { graph, skip: z.number().int().min(0).optional().describe("How many of the newest to leave out") },
  async work({ graph, skip = 0 }, { workspace, runs }) {
    const { cwd } = workspace.options;
    const problems: string[] = [];
    const all = await workspace.threads((problem) => problems.push(problem));
    const threads = graph === undefined ? all : threadsOfGraph(all, cwd, graph);
    if (graph !== undefined && threads.length === 0 && !isFile(placeOf(cwd, graph)?.file ?? ""))
      throw unknownGraph(`There is no graph ${graph}.`, cwd);
    const rows: string[] = [];
    for (const thread of threads.slice(skip, skip + THREADS_AT_ONCE)) {
      const { id, name, preview, updatedAt, isFromApplication, importedFrom } = thread;
      const ending = await workspace.read(thread, endingText).catch((error: unknown) => line(messageOf(error)));
      const status = runs.changing(id, graphOf(thread)).length > 0 ? "running" : ending;
      const facts = [updatedAt, isFromApplication && "recorded in an application", importedFrom && "imported"];
      const title = line([name, preview].filter(Boolean).join(": "), 100);
      rows.push(
        `${line(`${id} of ${thread.graph}`)}: ${status} (${facts.filter(Boolean).join(", ")})${title && `\n  ${title}`}`,
      );
    }
    const going = runs
      .changing()
      .map(({ id, subject }) => ` Run ${id} is running on thread ${idText(subject.threadId!)}: see check_run.`);
    const end = skip + rows.length;
    const more =
      end < threads.length ? ` These are ${skip + 1} to ${end}. For the rest, call again with skip: ${end}.` : "";
    return {
      lead: `${counted(threads.length, "thread")}.${more}${going.join("")}`,
      data: [...problems, ...rows].join("\n"),
      next: threads.length > 0 ? "show_thread with a threadId." : "run_graph makes one.",
    };
  },
});

function endingText(scene: Scene): string {
  const status = endingOf(scene);
  const error = status === "error" ? errorAt(scene) : undefined;
  const findings = distinctFindings(findingsOnBranch(scene)).length;
  return [status, error && errorText(error), findings > 0 && counted(findings, "finding")].filter(Boolean).join(", ");
}

export const showThread = tool({
  name: "show_thread",
  kind: "query",
  description:
    "A digest of a thread's current branch: the error, findings (silent mistakes, with their source lines), every step, and the state. With `step`, that step's updates, changes, prompts and calls. Start here. Runs no code.",
  arguments: { ...onThread, step: step.optional().describe("Its number, or an id in brackets in the digest") },
  async work({ step, ...choice }, { workspace, runs }) {
    const thread = await workspace.choose(choice).catch((error: unknown) => {
      // A run that is still loading has stored nothing.
      if (runs.changing(choice.threadId).length === 0) throw error;
    });
    const [run] = thread ? runs.changing(thread.id, graphOf(thread)) : runs.changing(choice.threadId);
    if (!thread) return { ...run!.interim, run };
    const answer = await workspace.read(thread, (scene) =>
      step === undefined ? threadAnswer(scene, workspace) : stepAnswer(scene, step, workspace),
    );
    return run && step === undefined ? { ...run.interim, data: answer.data } : answer;
  },
});
