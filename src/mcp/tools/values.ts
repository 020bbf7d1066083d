/** The tools that follow a value through a thread. */
import * as z from "zod";
import { requestArguments } from "../../protocol/client/requests";
import type { SearchHit } from "../../protocol/client/story";
import { counted } from "../../protocol/counted";
import { replaceBase64 } from "../../protocol/embedded";
import { NEXT_STEP } from "../../protocol/names";
import type { Json } from "../../protocol/values";
import { cut, fitted, indented } from "../../session/digest/fit";
import { changeRows, changesOf } from "../../session/digest/step-rows";
import { allSteps, shortNames, stepNamed, stepThatMade, type Step } from "../../session/digest/steps";
import { origin, value } from "../../session/inspect/queries";
import { search } from "../../session/inspect/search/search";
import { unfinishedAt } from "../../session/inspect/story/story";
import { pathText } from "../../session/inspect/tree";
import type { Scene } from "../../session/scene";
import { pathOf } from "../../session/shapes";
import { idText } from "../answer";
import { afterStep, onThread, page, tool } from "../tool";
import { conversationRows, pathIn, sceneAfter, titlesOf } from "./state";

const ROOM = { message: 1000, value: 1000, change: 4000 };
const path = z.string().min(1).describe("Such as total, plan.steps[0] or messages[-1]");

/** An image or a file is of no use as text. */
export function wholeJson(json: Json): string {
  const text = typeof json === "string" && json !== "" ? json : JSON.stringify(json, null, 1);
  return replaceBase64(text, () => "(base64 left out)");
}

export const readValue = tool({
  name: "read_value",
  kind: "query",
  description:
    "A value of the state, whole, at any step. A list of messages comes with their ids. Without `path`, the whole state.",
  arguments: { ...onThread, path: path.optional(), step: afterStep, page },
  async work({ path: text, step, ...choice }, { workspace }) {
    return workspace.read(await workspace.choose(choice), (head) => {
      const scene = sceneAfter(head, step);
      const path = text === undefined ? [] : pathIn(scene, text);
      const rows =
        path.length === 1 ? conversationRows(scene, String(path[0]), (said) => cut(said, ROOM.message)) : undefined;
      return {
        lead: `${text ?? "The state"} in thread ${idText(head.thread.id)}, ${step === undefined ? "as it is now" : `after step ${step}`}.`,
        data: rows?.join("\n") ?? wholeJson(value(scene, { path })),
        next: `${rows ? `the path ${text}[N] has one message whole. ` : ""}who_wrote with a path names the node that wrote it.`,
      };
    });
  },
});

export const whoWrote = tool({
  name: "who_wrote",
  kind: "query",
  description:
    "Which node, input or edit last wrote a value or a message of the state, also inside subgraphs, and what that step changed.",
  arguments: { ...onThread, path, step: afterStep },
  async work({ path: text, step, ...choice }, { workspace }) {
    return workspace.read(await workspace.choose(choice), (head) => {
      const { thread } = head;
      const scene = sceneAfter(head, step);
      const path = pathIn(scene, text);
      const key = String(path[0]);
      const { checkpointId, source, nodes } = origin(scene, { key, path: path.slice(1) });
      const made = stepThatMade(thread, thread.checkpoint(checkpointId));
      const { parentId } = made.checkpoint;
      const nameOf = shortNames(thread);
      const changes = changesOf(thread, made).filter((change) => change.key === key);
      const author = nodes.join(", ") || (source === "update" ? "an edit" : "the input");
      const earlier = parentId && nameOf(stepThatMade(thread, thread.checkpoint(parentId)));
      return {
        lead: `The last write of ${text} in thread ${idText(thread.id)} was in step ${nameOf(made)}.`,
        data: [
          `Written by ${author}, in ${titlesOf(head)(made)}`,
          indented(`${pathText(path)} = ${cut(wholeJson(value(scene, { path })), ROOM.value)}`, 0),
          changes.length > 0 ? "That step's change:" : "That step left the key as it was.",
          fitted(
            changes.flatMap((change) => changeRows(thread.values.brief, change)),
            ROOM.change,
          ),
        ]
          .join("\n")
          .trimEnd(),
        next: `show_thread with step "${nameOf(made)}" has that step's calls.${earlier ? ` who_wrote with step "${earlier}" finds the write before it.` : ""}`,
      };
    });
  },
});

/** A hit in a step that failed or asked is at the checkpoint before that step. */
function stepOfHit(head: Scene, { checkpointId, node, place }: SearchHit): Step {
  const checkpoint = head.thread.checkpoint(checkpointId);
  const has = (names: string[]): boolean => names.some((name) => pathOf(checkpoint.graphPath, name) === node);
  const hasFailed = place === "error" && unfinishedAt(head.thread, checkpointId) !== undefined;
  const isOpen = has(checkpoint.tasks.map(({ name }) => name)) && (hasFailed || !has(checkpoint.nodes));
  return isOpen ? stepNamed(head, checkpointId + NEXT_STEP) : stepThatMade(head.thread, checkpoint);
}

export const searchThread = tool({
  name: "search_thread",
  kind: "query",
  description:
    "Finds where a text came into a thread, and where it was lost: in the state, prompts, tool calls and errors, in subgraphs and all branches. Any letter case.",
  arguments: { ...onThread, text: requestArguments["langgraph/search"].shape.text.min(1), page },
  async work({ text, ...choice }, { workspace }) {
    return workspace.read(await workspace.choose(choice), (head) => {
      const { matches, lost, removed = [] } = search(head.thread, text);
      const titleOf = titlesOf(head);
      const onBranch = new Set(allSteps(head).map(({ checkpoint }) => checkpoint.id));
      const rowOf = (hit: SearchHit): string => {
        const facts = [hit.node, hit.place, !onBranch.has(hit.checkpointId) && "on another branch"].filter(Boolean);
        return indented(`${titleOf(stepOfHit(head, hit))} (${facts.join(", ")}): ${hit.preview}`, 1);
      };
      const sections = Object.entries({
        "Came in, oldest first": matches,
        "Lost from the state": lost,
        "Taken out of one key": removed,
      });
      return {
        lead: `In thread ${idText(head.thread.id)}, the text came in at ${counted(matches.length, "place")} and the state lost it at ${lost.length}.`,
        data: sections.flatMap(([title, hits]) => (hits.length > 0 ? [title, ...hits.map(rowOf)] : [])).join("\n"),
        next:
          matches.length > 0
            ? "show_thread with an id in brackets as `step`. A prompt may lack what the state has: show_call says so."
            : "try a shorter text, or another thread.",
      };
    });
  },
});
