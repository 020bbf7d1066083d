/** A thread, or one of its steps, as a text for a person or a coding agent. It reads only the store. */
import { distinctFindings } from "../../protocol/client/findings";
import type { Thread } from "../../store/thread";
import { conversationItems } from "../conversation";
import { findingsOnBranch } from "../inspect/queries";
import { cycleOf, stopEventOf } from "../inspect/status";
import { counted, line } from "../inspect/story/wording";
import { stateChildren } from "../inspect/tree";
import { openInterrupts } from "../position";
import { restingStop } from "../run/outcome";
import { sceneOf, type Scene } from "../scene";
import { storedShape } from "../stored-shape";
import { cut, fitted, indented, type Row } from "./fit";
import { endingOf } from "./outline";
import { section, stepRows } from "./step-rows";
import { rootSteps, shortNames, stepNamed, stepsInside, stepThatMade, type Step } from "./steps";
import { nodesOf, storyRows } from "./story-rows";
import { DIGEST_LENGTH, errorLine, findingText, framesOf, jsonText, wholeText } from "./texts";

/** The most that each part takes. The steps get the rest. */
const ROOM = { title: 600, state: 3000, findings: 3000, ending: 4000, value: 1000 };
const MOST_KEYS = 200;

/** With the line end that follows it, it has at most 20,000 characters, and no control characters. */
export function digestOf(thread: Thread, stepName?: string): string {
  const scene = sceneOf(thread, storedShape(thread));
  return stepName === undefined ? threadDigest(scene) : stepDigest(scene, stepNamed(scene, stepName));
}

function composed(title: string, rows: Row[], closing: string[]): string {
  const [head, tail] = [cut(title, ROOM.title), closing.filter(Boolean).join("\n")];
  const room = DIGEST_LENGTH - head.length - tail.length - "\n\n\n".length;
  return [head, fitted(rows, room), tail].filter(Boolean).join("\n");
}

function threadDigest(scene: Scene): string {
  const { thread } = scene;
  const root = rootSteps(scene);
  const steps = root.flatMap((step) => [step, ...stepsInside(scene, step)]);
  const made = root.filter(({ isOpen }) => !isOpen).map(({ checkpoint }) => checkpoint);
  const onBranch = new Set(made);
  const hasBranches = [...thread.checkpoints.values()].some((record) => !record.outer && !onBranch.has(record));
  const counts = [
    counted(made.filter(({ source }) => source === "input").length, "turn"),
    counted(made.filter(({ nodes }) => nodes.length > 0).length, "step"),
  ];
  const name = thread.name ? ` (${JSON.stringify(thread.name)})` : "";
  const others = hasBranches ? " on the current branch. Its other branches are not shown" : "";
  const findings = distinctFindings(findingsOnBranch(scene)).map((each) => ({ text: indented(findingText(each), 1) }));
  return composed(
    `Thread ${thread.id}${name} of ${thread.graph}\n${counts.join(", ")}${others}.\n`,
    storyRows(scene, steps, shortNames(thread)),
    [
      fitted(section("State", stateRows(scene)), ROOM.state),
      fitted(section("Findings", findings), ROOM.findings),
      "\nTo see what is cut or left out: --step N, or --step with an id in brackets, shows that step's changes, prompts and calls. --json has the whole state.",
      fitted(endingRows(scene), ROOM.ending),
    ],
  );
}

/** Of a conversation, its last message. */
function stateRows({ thread, position }: Scene): Row[] {
  const values = thread.values.brief;
  const state = position[0]?.checkpoint.state ?? {};
  const keys = stateChildren(values, state);
  const texts = keys.slice(0, MOST_KEYS).map(({ key, read }) => {
    const items = conversationItems(values, state[key]) ?? [];
    const count = items.length > 0 ? `${counted(items.length, "message")}, the last from ` : "";
    const value = items.length > 0 ? values.read(items.at(-1)!) : read();
    return `${key}: ${count}${cut(wholeText(values, value, ROOM.value), ROOM.value)}`;
  });
  if (keys.length > MOST_KEYS) texts.push(`and ${keys.length - MOST_KEYS} more keys`);
  return texts.map((text) => ({ text: indented(text, 1) }));
}

function endingRows(scene: Scene): Row[] {
  const { thread, position } = scene;
  const { description, failure } = stopEventOf(scene, { ...restingStop(thread, position), id: 0, cause: "open" });
  const details = [
    ...openInterrupts(thread, position).map(({ node, value }) => `${node} asks: ${jsonText(value)}`),
    ...(failure ? [`${errorLine(failure.error, ROOM.value)}\n${framesOf(failure.error)}`] : []),
  ];
  const cycle = cycleOf(scene);
  if (cycle) details.push(`The cycle that spent the limit: ${[...cycle, cycle[0]].join(" → ")}`);
  const last = failure ? `${description}: ${line(failure.error.message)}` : description;
  return [
    ...section(
      failure ? "Error" : "Waiting",
      details.map((text) => ({ text: indented(text, 1) })),
    ),
    { text: `\nStatus: ${endingOf(scene)}. ${line(last, 280)}`, isNotable: true },
  ];
}

function stepDigest(scene: Scene, step: Step): string {
  const { thread } = scene;
  const { checkpoint, isOpen, number } = step;
  const nameOf = shortNames(thread);
  const what = nodesOf(step) || (checkpoint.source === "update" ? "an edit" : "the input");
  const title = `${checkpoint.outer ? "A subgraph's step" : "Step"} ${number} [${nameOf(step)}]: ${what}`;
  const next = [...new Set(checkpoint.tasks.map(({ name }) => name))].join(", ") || "the end";
  const inside = section("Inside its subgraphs", storyRows(scene, stepsInside(scene, step), nameOf));
  const beforeId = isOpen ? checkpoint.id : checkpoint.parentId;
  const before = beforeId && ` The step before is [${nameOf(stepThatMade(thread, thread.checkpoint(beforeId)))}].`;
  return composed(
    `${title}\nThread ${thread.id} of ${thread.graph}`,
    [...stepRows(thread, step), ...inside],
    [
      `\n${isOpen ? "It has not finished." : `Next: ${cut(line(next), ROOM.title)}.`}${cut(before ?? "", ROOM.title)}`,
      "To see what is cut or left out: add --json for whole values and calls, or give --step an id in brackets.",
    ],
  );
}
