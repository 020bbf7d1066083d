/** The tools that run the user's code or change a thread. */
import * as z from "zod";
import type { Launch } from "../../protocol/client/launch";
import { counted } from "../../protocol/counted";
import { threadsOfGraph } from "../../session/digest/choice";
import { newThreadId } from "../../store/thread";
import { identityNamed } from "../../session/application/graph-key";
import { learnJson } from "../../session/credentials/for-readers";
import { allSteps, shortNames, type Step } from "../../session/digest/steps";
import { line } from "../../session/inspect/story/wording";
import { perform } from "../../session/operations";
import type { Scene } from "../../session/scene";
import { pathOf } from "../../session/shapes";
import { continueThread, openAt, placeBefore, type Place } from "../../session/unattended/continue";
import type { Unattended } from "../../session/unattended/unattended";
import { idText, type Answer } from "../answer";
import { mcpErrors } from "../errors";
import type { Outcome } from "../runs";
import { anyJson, graph, name, object, onThread, page, step, tool, type Context } from "../tool";
import { graphOf, type Workspace } from "../workspace";
import { threadAnswer } from "./digest";
import { listingGraphs } from "./listing";
import { checkMessageIds } from "./state";

/** What the program printed and the debugger's notices fit beside it. */
const DIGEST_LENGTH = 12_000;

const settings = {
  context: object.optional(),
  configurable: object.optional(),
  recursionLimit: z.number().int().min(1).optional(),
};

function digestAfter({ session }: Unattended, workspace: Workspace): Answer {
  const scene = session.scene();
  workspace.learnThread(scene.thread, session.target.project.cwd);
  return threadAnswer(scene, workspace, DIGEST_LENGTH);
}

/** Runs `work` on a stored thread. `stepIn` names the step before which it is to stand. */
async function onStored(
  { workspace, runs, caller }: Context,
  choice: { threadId?: string; graph?: string; isProbe?: boolean },
  stepIn: (scene: Scene) => string | undefined,
  work: (turn: Unattended, launch: Launch, place: Place) => Promise<Answer>,
): Promise<Outcome> {
  const thread = await workspace.choose(choice);
  const stored = await workspace.read(thread, (scene) => placeBefore(scene.thread, stepIn(scene)));
  const place = { ...stored, settings: workspace.settingsFor(stored) };
  const launch = workspace.options.launchOf(thread.key, thread.project);
  const subject = { threadId: thread.id, changes: choice.isProbe ? undefined : graphOf(thread) };
  return runs.start(subject, (turn) => work(turn, launch, place)).wait(caller);
}

export const runGraph = tool({
  name: "run_graph",
  kind: "runs code",
  description:
    "Runs one turn of a graph, on the code as it is saved now, to its end, an error or an interrupt, and gives the digest. Models and tools are really called. A long run goes on in the background: see check_run.",
  arguments: {
    graph: graph.unwrap().describe("As list_graphs prints it, or file:export"),
    input: anyJson.describe('As for invoke, such as {"messages":[{"role":"user","content":"Hi"}]}'),
    threadId: name.optional().describe("To add a turn to a thread. Default: a new one"),
    ...settings,
  },
  async work({ graph, input, threadId: given, recursionLimit, ...typed }, { workspace, runs, caller }) {
    const threadId = given ?? newThreadId();
    const stored = given === undefined ? [] : threadsOfGraph(await workspace.threads(), workspace.options.cwd, graph);
    const thread = stored.find(({ id }) => id === given);
    const launch = { ...workspace.launchFor(graph, thread), threadId, recursionLimit };
    const changes = graphOf({ project: launch.cwd!, key: identityNamed(launch.cwd!, launch.graph).key });
    workspace.remember(threadId, typed);
    const work = async (turn: Unattended): Promise<Answer> => {
      await listingGraphs(workspace.options.cwd, turn.runTurn(launch, input, typed));
      return digestAfter(turn, workspace);
    };
    return runs.start({ threadId, changes }, work).wait(caller);
  },
});

export const continueThreadTool = tool({
  name: "continue_thread",
  kind: "runs code",
  description:
    "Goes on with a thread, on the code as it is saved now, to its next stop, and gives the digest. By itself it retries a failed step or approves one. Use it to check a fix without repeating the steps before it.",
  arguments: {
    threadId: name,
    graph,
    fromStep: step.optional().describe("Run again from before this step, on a new branch: its number or id"),
    values: object.optional().describe("State keys to replace first. No reducer runs: give a list whole"),
    answer: anyJson.optional().describe("The answer to the interrupt"),
    ...settings,
  },
  work: ({ threadId, graph, fromStep, recursionLimit, ...continuation }, context) =>
    onStored(
      context,
      { threadId, graph },
      () => fromStep,
      async (turn, launch, place) => {
        context.workspace.remember(place.threadId, { ...place.settings, ...continuation });
        await continueThread(turn, { ...launch, recursionLimit }, place, continuation);
        return digestAfter(turn, context.workspace);
      },
    ),
});

export const checkRun = tool({
  name: "check_run",
  kind: "runs code",
  description: "Waits for a run that is still going or whose call timed out, and gives its result. Or cancels it.",
  arguments: {
    runId: name.optional().describe("Or its thread's id. Default: the newest"),
    cancel: z.boolean().optional(),
    page,
  },
  async work({ runId, cancel }, { runs, caller }) {
    const run = runs.named(runId);
    if (cancel) await run.cancel();
    return run.wait(caller);
  },
});

export const removeMessages = tool({
  name: "remove_messages",
  kind: "runs code",
  description:
    "Removes messages from a thread's conversation, as a new checkpoint. A tool call and its results go together. It loads the graph, and runs no node.",
  arguments: {
    threadId: name,
    graph,
    ids: z.array(z.string()).min(1).optional().describe("As read_value lists them"),
    keepLast: z.number().int().min(0).optional().describe("Instead of ids: keep so many, and the system prompt"),
    key: z.string().optional().describe("If the state has several lists of messages"),
    fromStep: step.optional().describe("Remove them before this step, on a new branch"),
  },
  work({ ids, keepLast, key, fromStep, ...choice }, context) {
    if ((ids === undefined) === (keepLast === undefined)) throw mcpErrors.oneOf("ids", "keepLast");
    return onStored(
      context,
      choice,
      () => fromStep,
      async (turn, launch, place) => {
        const { session } = turn;
        await openAt(turn, launch, place);
        checkMessageIds(session.scene(), key, ids ?? []);
        const where = { key, withParents: true };
        const { messages, note } = await (ids
          ? perform(session, "langgraph/removeMessages", { ids, ...where })
          : perform(session, "langgraph/trimMessages", { keep: keepLast!, ...where }));
        const rows = messages.map(({ id, type, content }) => `${id} ${type}: ${line(JSON.stringify(content))}`);
        return {
          lead: `Removed ${counted(messages.length, "message")} from thread ${idText(place.threadId)}.`,
          data: [note, ...rows].filter(Boolean).join("\n"),
          next: session.status().isAtEnd
            ? "run_graph with this threadId adds a turn."
            : "continue_thread goes on without them.",
        };
      },
    );
  },
});

/** The last step of the branch in which the node ran or was about to. */
function lastStepOf(scene: Scene, node: string): Step | undefined {
  return allSteps(scene).findLast(({ checkpoint: { graphPath, nodes, tasks }, isOpen }) =>
    (isOpen ? tasks.map((task) => task.name) : nodes).some((each) => [each, pathOf(graphPath, each)].includes(node)),
  );
}

export const runNode = tool({
  name: "run_node",
  kind: "runs code",
  description:
    "Runs one node alone, on the code as it is saved now and a thread's state, and gives the update that it returns. The thread is unchanged. The quickest check of a fix.",
  arguments: {
    node: z.string().min(1).describe("Its name, or subgraph/name"),
    ...onThread,
    fromStep: step.optional().describe("On the state before this step. Default: before the node's last run"),
  },
  work({ node, fromStep, ...choice }, context) {
    let used = fromStep;
    const stepIn = (scene: Scene): string | undefined => {
      const last = lastStepOf(scene, node);
      return (used ??= last && shortNames(scene.thread)(last));
    };
    return onStored(context, { ...choice, isProbe: true }, stepIn, async (turn, launch, place) => {
      await openAt(turn, launch, place);
      const result = await perform(turn.session, "langgraph/runNode", { node });
      learnJson(context.workspace.secrets, result.update);
      return {
        lead: `The node ran on ${used === undefined ? "the latest state" : `the state before step ${used}`} of thread ${idText(place.threadId)}, which is unchanged.`,
        data: JSON.stringify(result, null, 1),
        next: `if that is right, continue_thread${used === undefined ? "" : ` with fromStep "${used}"`} runs the graph on from there.`,
      };
    });
  },
});
