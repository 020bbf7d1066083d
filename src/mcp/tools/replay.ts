/** `replay_threads`: whether today's code still does what is on record. */
import { relative, resolve } from "node:path";
import * as z from "zod";
import { isFile, isFolder } from "../../project/files";
import { counted } from "../../protocol/counted";
import { perform } from "../../session/operations";
import { replayText, titleOf } from "../../session/replay/report";
import { threadsOfGraph } from "../../session/digest/choice";
import type { Answer } from "../answer";
import { graph, name, tool } from "../tool";
import { listingGraphs } from "./listing";

const MOST_NAMED = 20;

export const replayThreads = tool({
  name: "replay_threads",
  kind: "runs code",
  description:
    "A regression check: runs a graph's threads again on the code as it is saved now, and gives the first difference of each. Replies and tool results come from the record, so no model or tool is called. The threads are unchanged.",
  arguments: {
    graph: graph.unwrap(),
    threads: z.array(name).optional().describe("Ids, or kept .thread.json files or their folder. Default: all stored"),
    ignore: z.array(z.string()).optional().describe("State keys"),
    ignoreText: z.array(z.string()).optional().describe("Regular expressions"),
  },
  async work({ graph, threads: given = [], ...ignored }, { workspace, runs, caller }) {
    const { cwd } = workspace.options;
    const isPath = (each: string): boolean => isFile(resolve(cwd, each)) || isFolder(resolve(cwd, each));
    const all = await workspace.threads();
    const stored = threadsOfGraph(all, cwd, graph);
    const ids = given.filter((each) => stored.some(({ id }) => id === each) || !isPath(each));
    const chosen = ids.map((threadId) => workspace.chooseAmong(all, { threadId, graph }));
    const launch = workspace.launchFor(graph, chosen[0] ?? stored[0]);
    const files = given.filter((each) => !ids.includes(each)).map((each) => resolve(cwd, each));
    const threads = [...chosen.map(({ id }) => id), ...files];
    return runs
      .start({}, async ({ session }): Promise<Answer> => {
        const { threads: results } = await listingGraphs(
          cwd,
          perform(session, "langgraph/replay", { launch, threads, ...ignored }),
        );
        const different = results.filter(({ outcome }) => outcome !== "same");
        const named = results.map((result) => ({ ...result, file: result.file && relative(cwd, result.file) }));
        const same = named.filter(({ outcome }) => outcome === "same").slice(0, MOST_NAMED);
        return {
          lead: `${counted(results.length, "thread")} replayed: ${results.length - different.length} same, ${different.length} different.`,
          data: [replayText(named), ...(same.length > 0 ? [`The same: ${same.map(titleOf).join(", ")}`] : [])].join(
            "\n",
          ),
          next:
            different.length > 0
              ? "show_thread with that threadId and step has what is on record. If a difference is the fix that you meant, continue_thread with that fromStep records the new behaviour."
              : "today's code repeats each thread's current branch, which after continue_thread is the new one. run_graph tries a new input.",
        };
      })
      .wait(caller);
  },
});
