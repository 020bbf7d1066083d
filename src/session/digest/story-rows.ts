/** One row of the digest for each turn, step and edit, in the timeline's words. */
import type { Happening } from "../../protocol/client/story";
import { counted } from "../../protocol/counted";
import { grouped } from "../../protocol/grouped";
import { START } from "../../protocol/names";
import { plainJson } from "../../protocol/typed-json";
import type { JsonObject } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { changedKeys } from "../inspect/changes";
import { stepStory } from "../inspect/story/step";
import { storyOf } from "../inspect/story/story";
import { line } from "../inspect/story/wording";
import { pendingAt } from "../position";
import type { Scene } from "../scene";
import { pathOf } from "../shapes";
import { indented, type Row } from "./fit";
import type { Step } from "./steps";
import { durationText, jsonText } from "./texts";

const LABELS: Partial<Record<Happening["kind"], string>> = {
  request: "asks for ",
  tool: "tool ",
  question: "question: ",
  answer: "answer: ",
  error: "error: ",
  store: "store ",
  event: "sent ",
};
const LONGEST_SETTINGS = 300;

export type Namer = (step: Step) => string;

/** Such as `research/tools ×3`. */
export function nodesOf(step: Step): string {
  const { checkpoint, isOpen } = step;
  const names = isOpen ? pendingAt(step).map(({ name }) => name) : checkpoint.nodes;
  const texts = [...grouped(names, (name) => name)].map(
    ([name, { length }]) => pathOf(checkpoint.graphPath, name) + (length > 1 ? ` ×${length}` : ""),
  );
  if (texts.length > 0) return line(texts.join(", "));
  return checkpoint.source === "loop" || isOpen ? pathOf(checkpoint.graphPath, START) : "";
}

/** `steps` are those of the root graph with those inside them, or only those inside one. */
export function storyRows(scene: Scene, steps: Step[], nameOf: Namer): Row[] {
  let [turn, rootStep] = [0, undefined as number | undefined];
  return steps.flatMap((step): Row[] => {
    const { outer, source, graphPath } = step.checkpoint;
    if (!outer) rootStep = step.number;
    const isInput = source === "input" && !step.isOpen;
    const row = isInput ? inputRow(scene, step, outer ? undefined : ++turn) : stepRow(scene, step, nameOf);
    const rows = [isInput ? outsideChange(scene, step, nameOf) : undefined, row].filter((each) => each !== undefined);
    return rows.map((each) => ({ ...each, text: indented(each.text, graphPath.length), step: rootStep }));
  });
}

/** An application's call begins with the state of its own checkpointer, which has a step of -1 only for a new thread. */
function outsideChange({ thread, shapes }: Scene, step: Step, nameOf: Namer): Row | undefined {
  const { checkpoint } = step;
  const { outer, parentId, state } = checkpoint;
  if (outer || !thread.details.isFromApplication || checkpoint.step < 0) return undefined;
  const before = parentId === null ? {} : thread.checkpoint(parentId).state;
  // LangGraph itself empties an ephemeral value there.
  const keys = changedKeys(thread.values, before, state).filter((key) => Object.hasOwn(state, key));
  if (keys.length === 0) return undefined;
  const { happenings } = stepStory(thread, shapes, checkpoint, undefined);
  const what =
    parentId === null
      ? "State from before the recording, or from update_state"
      : "Changed between calls, as by update_state";
  const lines = happenings.length > 0 ? happenings.map((each) => happeningText(each, false)) : [line(keys.join(", "))];
  return { text: [`${what} [${nameOf(step)}]`, ...lines].join("\n"), isNotable: true };
}

function inputRow({ thread, shapes }: Scene, { checkpoint }: Step, turn: number | undefined): Row {
  const { input = "", graphName } = storyOf(thread, shapes, checkpoint);
  if (turn === undefined)
    return { text: `${pathOf(checkpoint.graphPath)}${graphName ? ` (${graphName})` : ""} is called with ${input}` };
  return { text: [`Turn ${turn}, ${checkpoint.createdAt}: ${input}`, ...settingsOf(thread, checkpoint.id)].join("\n") };
}

export function settingsOf(thread: Thread, turnId: string, room = LONGEST_SETTINGS): string[] {
  const { context, configurable } = plainJson((thread.turns.get(turnId)?.settings ?? {}) as JsonObject);
  return Object.entries({ context, configurable }).flatMap(([name, value]) =>
    value && Object.keys(value).length > 0 ? `${name}: ${line(jsonText(value), room)}` : [],
  );
}

function stepRow({ thread, shapes }: Scene, step: Step, nameOf: Namer): Row | undefined {
  const { checkpoint, isOpen, execution } = step;
  const story = storyOf(thread, shapes, checkpoint);
  if (!isOpen && story.bookkeeping) return undefined;
  const happenings = isOpen ? (story.unfinished?.happenings ?? []) : story.happenings;
  const findings = isOpen ? (execution?.findings ?? []) : checkpoint.findings;
  const isEdit = !isOpen && checkpoint.source === "update";
  const hasSeveral = new Set(execution?.tasks.map(({ name }) => name)).size > 1;
  const title = isEdit ? "Edit" : checkpoint.outer ? nodesOf(step) : `Step ${step.number}: ${nodesOf(step)}`;
  const facts = [
    ...(isOpen ? ["not finished"] : costOf(thread, step)),
    ...new Set(findings.map(({ kind }) => `finding: ${kind}`)),
  ];
  const lines = [
    `${title} [${nameOf(step)}]${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`,
    ...happenings.map((happening) => happeningText(happening, hasSeveral)),
    ...(!isOpen && !isEdit && happenings.length === 0 ? ["changed nothing"] : []),
    ...(!isOpen && story.more ? [`and ${story.more} more`] : []),
  ];
  const isNotable =
    isEdit || findings.length > 0 || happenings.some(({ kind, failed }) => failed || kind === "dropped");
  return { text: lines.join("\n"), isNotable };
}

function costOf(thread: Thread, { checkpoint: { tokens, durationMs, byHand = [] }, execution }: Step): string[] {
  const calls = (execution?.tasks ?? []).flatMap(({ calls = [] }) => calls.flatMap((id) => thread.calls.get(id) ?? []));
  const models = grouped(
    calls.filter(({ callKind }) => callKind === "model"),
    ({ name }) => name,
  );
  return [
    ...[...models].map(([name, { length }]) => `${counted(length, "call")} of ${line(name, 60)}`),
    ...byHand.map((what) => `a call ${what} by hand`),
    ...(tokens ? [counted(tokens, "token")] : []),
    ...(durationMs === undefined ? [] : [durationText(durationMs)]),
  ];
}

function happeningText({ kind, node, sentWith, text, result, failed }: Happening, namesNode: boolean): string {
  const who = `${namesNode && node ? `${node}: ` : ""}${sentWith ? `[${sentWith}] ` : ""}`;
  const outcome = result === undefined ? "" : `${failed ? " failed:" : " →"} ${result}`;
  return `${who}${kind === "route" ? "route " : (LABELS[kind] ?? "")}${text}${outcome}`;
}
