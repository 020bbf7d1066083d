/** A thread, or one of its steps, as a text for a person or a coding agent. It reads only the store. */
import { distinctFindings } from "../../protocol/client/findings";
import { counted } from "../../protocol/counted";
import type { GraphError } from "../../protocol/graph";
import type { Thread } from "../../store/thread";
import { conversationItems } from "../conversation";
import { findingsOnBranch } from "../inspect/queries";
import { cycleOf, stopEventOf } from "../inspect/status";
import { storyOf } from "../inspect/story/story";
import { line } from "../inspect/story/wording";
import { stateChildren } from "../inspect/tree";
import { openInterrupts } from "../position";
import { restingStop } from "../run/outcome";
import { sceneOf, type Scene } from "../scene";
import { storedShape } from "../stored-shape";
import { cut, fitted, indented, type Row } from "./fit";
import { endingOf } from "./outline";
import { section, stepRows } from "./step-rows";
import { allSteps, shortNames, stepNamed, stepsInside, stepThatMade, type Step } from "./steps";
import { nodesOf, storyRows } from "./story-rows";
import { DIGEST_LENGTH, errorLine, findingText, framesOf, jsonText, wholeText } from "./texts";

/** The most that each part takes. The steps get the rest. */
const ROOM = { title: 600, state: 3000, findings: 3000, ending: 4000, value: 1000 };
const MOST_KEYS = 200;

export interface DigestForm {
  /** It is shorter than this. */
  length?: number;
  /** The error and the findings come first, and it names no flags: the tool's result says what to ask next. */
  isForTool?: boolean;
  /** Takes credentials out. */
  hide?: (text: string) => string;
  /** A failure of the last run that is on no record. */
  error?: GraphError;
}

/** With the line end that follows it, it has at most 20,000 characters, and no control characters. */
export function digestOf(thread: Thread, stepName?: string, form: DigestForm = {}): string {
  const { length = DIGEST_LENGTH, isForTool = false, hide = (text) => text, error } = form;
  const scene = { ...sceneOf(thread, storedShape(thread)), error };
  const step = stepName === undefined ? undefined : stepNamed(scene, stepName);
  const parts = step ? stepDigest(scene, step, isForTool) : threadDigest(scene, isForTool);
  for (let room = length; ;) {
    const text = hide(composed(parts, room));
    if (text.length < length || room < length / 2) return cut(text, length - 1);
    // What stands for a credential may be longer than it.
    room -= text.length - length + ROOM.title;
  }
}

interface Parts {
  opening: string[];
  /** They get the room that the others leave. */
  rows: Row[];
  closing: (string | false)[];
}

function composed({ opening, rows, closing }: Parts, length: number): string {
  const [head, tail] = [opening.filter(Boolean).join("\n"), closing.filter(Boolean).join("\n")];
  const room = length - head.length - tail.length - "\n\n\n".length;
  return [head, fitted(rows, room), tail].filter(Boolean).join("\n");
}

function threadDigest(scene: Scene, isForTool: boolean): Parts {
  const { thread } = scene;
  const steps = allSteps(scene);
  const made = steps
    .filter(({ isOpen, checkpoint }) => !isOpen && !checkpoint.outer)
    .map(({ checkpoint }) => checkpoint);
  const onBranch = new Set(made);
  const hasBranches = [...thread.checkpoints.values()].some((record) => !record.outer && !onBranch.has(record));
  const counts = [
    counted(made.filter(({ source }) => source === "input").length, "turn"),
    counted(made.filter(({ nodes }) => nodes.length > 0).length, "step"),
  ];
  const name = thread.name ? ` (${JSON.stringify(thread.name)})` : "";
  const others = hasBranches ? " on the current branch. Its other branches are not shown" : "";
  const findings = distinctFindings(findingsOnBranch(scene)).map((each) => ({ text: indented(findingText(each), 1) }));
  const unlisted = made.filter(
    (record) => record.nodes.length > 0 && storyOf(thread, scene.shapes, record).bookkeeping,
  );
  const note =
    unlisted.length > 0 ? ` Not listed: ${counted(unlisted.length, "step")} of middleware's bookkeeping.` : "";
  const title = cut(`Thread ${thread.id}${name} of ${thread.graph}\n${counts.join(", ")}${others}.${note}`, ROOM.title);
  const rows = storyRows(scene, steps, shortNames(thread));
  const state = fitted(section("State", stateRows(scene)), ROOM.state);
  const found = fitted(section("Findings", findings), ROOM.findings);
  const { details, status } = endingTexts(scene);
  if (isForTool) return { opening: [title, details, found, "\nSteps"], rows, closing: [state, status] };
  const hint =
    "\nTo see what is cut or left out: --step N, or --step with an id in brackets, shows that step's changes, prompts and calls. --json has the whole state.";
  return { opening: [`${title}\n`], rows, closing: [state, found, hint, details, status] };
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

function endingTexts(scene: Scene): { details: string; status: string } {
  const { thread, position, error } = scene;
  const stop = error ? { reason: "exception" as const, error } : restingStop(thread, position);
  const { description, failure } = stopEventOf(scene, { ...stop, id: 0, cause: "open" });
  const questions = openInterrupts(thread, position);
  const texts = [
    ...questions.map(
      ({ id, node, value }) => `${node} asks${questions.length > 1 ? ` (interrupt ${id})` : ""}: ${jsonText(value)}`,
    ),
    ...(failure ? [`${errorLine(failure.error, ROOM.value)}\n${framesOf(failure.error)}`] : []),
  ];
  const cycle = cycleOf(scene);
  if (cycle) texts.push(`The cycle that spent the limit: ${[...cycle, cycle[0]].join(" → ")}`);
  const rows = texts.map((text) => ({ text: indented(text, 1) }));
  const last = failure ? `${description}: ${line(failure.error.message)}` : description;
  return {
    details: fitted(section(failure ? "Error" : "Waiting", rows), ROOM.ending),
    status: cut(`\nStatus: ${error ? "error" : endingOf(scene)}. ${line(last, 280)}`, ROOM.title),
  };
}

function stepDigest(scene: Scene, step: Step, isForTool: boolean): Parts {
  const { thread } = scene;
  const { checkpoint, isOpen, number } = step;
  const nameOf = shortNames(thread);
  const what = nodesOf(step) || (checkpoint.source === "update" ? "an edit" : "the input");
  const title = `${checkpoint.outer ? "A subgraph's step" : "Step"} ${number} [${nameOf(step)}]: ${what}`;
  const next = [...new Set(checkpoint.tasks.map(({ name }) => name))].join(", ") || "the end";
  const inside = section("Inside its subgraphs", storyRows(scene, stepsInside(scene, step), nameOf));
  const beforeId = isOpen ? checkpoint.id : checkpoint.parentId;
  const before = beforeId && ` The step before is [${nameOf(stepThatMade(thread, thread.checkpoint(beforeId)))}].`;
  return {
    opening: [cut(`${title}\nThread ${thread.id} of ${thread.graph}`, ROOM.title)],
    rows: [...stepRows(thread, step), ...inside],
    closing: [
      `\n${isOpen ? "It has not finished." : `Next: ${cut(line(next), ROOM.title)}.`}${cut(before ?? "", ROOM.title)}`,
      !isForTool &&
        "To see what is cut or left out: add --json for whole values and calls, or give --step an id in brackets.",
    ],
  };
}
