/** `compare_branches`: the ways and the states of two branches, steps or threads. */
import { counted } from "../../protocol/counted";
import { otherEnds, unsharedRows } from "../../session/digest/branches";
import { fitted } from "../../session/digest/fit";
import { changeRows, section } from "../../session/digest/step-rows";
import { stepThatMade } from "../../session/digest/steps";
import { comparison } from "../../session/inspect/queries";
import { checkpointOf, type Scene } from "../../session/scene";
import type { Answer } from "../answer";
import { mcpErrors } from "../errors";
import { name, onThread, page, step, tool } from "../tool";
import { sceneAfter, titlesOf } from "./state";

const WAY_LENGTH = 3500;
const MOST_BRANCHES = 20;

export const compareBranches = tool({
  name: "compare_branches",
  kind: "query",
  description:
    "How two branches, steps or threads differ in their states and steps. By default the thread's last earlier branch against its current one: what a fix changed. Lists the branches.",
  arguments: {
    ...onThread,
    from: step.optional().describe("A step's number or id"),
    to: step.optional().describe("Default: the latest"),
    otherThreadId: name.optional().describe("The thread of `from`, if it is another"),
    page,
  },
  async work({ from, to, otherThreadId, ...choice }, { workspace }) {
    const thread = await workspace.choose(choice);
    const other = otherThreadId && (await workspace.choose({ threadId: otherThreadId, graph: thread.graph }));
    return workspace.read(thread, (head) => {
      const after = sceneAfter(head, to);
      if (other) return workspace.read(other, (first) => compared(head, sceneAfter(first, from), after));
      const earlier = from ?? otherEnds(head).at(-1)?.id;
      if (earlier === undefined) throw mcpErrors.oneBranch();
      return compared(head, sceneAfter(head, earlier), after);
    });
  },
});

function compared(head: Scene, from: Scene, to: Scene): Answer {
  const { thread } = head;
  const { changes } = comparison(from, to, true);
  const title = (scene: Scene, checkpoint = checkpointOf(scene)): string =>
    titlesOf(scene)(stepThatMade(scene.thread, checkpoint));
  const way = (side: string, own: Scene, other: Scene): string =>
    fitted(section(`Steps only in "${side}"`, unsharedRows(own, other)), WAY_LENGTH);
  const ends = otherEnds(head).slice(-MOST_BRANCHES);
  const rows = [
    ...section(
      "State, from → to",
      changes.flatMap((change) => changeRows(thread.values.brief, change)),
    ),
    { text: way("from", from, to) },
    { text: way("to", to, from) },
    ...section(
      "The other branches end with",
      ends.map((end) => ({ text: `  ${title(head, end)}, ${end.createdAt}` })),
    ),
  ];
  return {
    lead: changes.length > 0 ? `The states differ in ${counted(changes.length, "key")}.` : "The states are the same.",
    data: [
      `from: ${title(from)} of thread ${from.thread.id}`,
      `to: ${title(to)} of thread ${thread.id}`,
      ...rows.map(({ text }) => text),
    ]
      .filter(Boolean)
      .join("\n"),
    next: "show_thread and read_value take an id in brackets as `step`, on any branch.",
  };
}
