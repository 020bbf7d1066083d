/** Places in a thread as the tools name them: steps, paths and messages. */
import type { ValuePath } from "../../protocol/client/views";
import { counted } from "../../protocol/counted";
import { conversationItems, entriesOf, type Entry } from "../../session/conversation";
import { indented } from "../../session/digest/fit";
import { sceneOfStep, shortNames, stepNamed, type Step } from "../../session/digest/steps";
import { nodesOf } from "../../session/digest/story-rows";
import { wholeText } from "../../session/digest/texts";
import { conversationOf } from "../../session/inspect/messages";
import { children } from "../../session/inspect/queries";
import { line } from "../../session/inspect/story/wording";
import { pathText } from "../../session/inspect/tree";
import { stateHashes, type Scene } from "../../session/scene";
import { mcpErrors } from "../errors";

const MOST_LISTED = 60;
const MEMBER = /\.?([^.[\]]+)|\[(-?\d+)\]|\[("(?:[^"\\]|\\["\\/nrt])*")\]|\['([^']*)'\]/gy;

/** Without a step, the root graph's latest state. */
export function sceneAfter(head: Scene, step: string | undefined): Scene {
  if (step === undefined) return { ...head, position: head.position.slice(0, 1) };
  return sceneOfStep(head, stepNamed(head, step));
}

/** As the digest heads it. */
export function titlesOf({ thread }: Scene): (step: Step) => string {
  const nameOf = shortNames(thread);
  return (step) => {
    const { outer, source } = step.checkpoint;
    const what = nodesOf(step) || (source === "update" ? "an edit" : "the input");
    return `${outer || (source !== "loop" && !step.isOpen) ? "" : `Step ${step.number}: `}${what} [${nameOf(step)}]`;
  };
}

/** A negative index counts from the end. A path that the state lacks is refused with those that it has. */
export function pathIn(scene: Scene, text: string): ValuePath {
  const members = Object.hasOwn(stateHashes(scene), text) ? [[text, text]] : [...text.matchAll(MEMBER)];
  if (members.map(([whole]) => whole).join("") !== text) throw mcpErrors.badPath(text);
  const path: ValuePath = [];
  for (const [, word, index, quoted, singleQuoted] of members) {
    const asked = quoted === undefined ? (word ?? index ?? singleQuoted)! : (JSON.parse(quoted) as string);
    const { total, rows } = children(scene, { path, count: MOST_LISTED });
    const isList = typeof rows[0]?.key === "number";
    const key = isList ? Number(asked) + (asked.startsWith("-") ? total : 0) : asked;
    const isThere =
      typeof key === "number"
        ? Number.isInteger(key) && key >= 0 && key < total
        : (total > rows.length ? children(scene, { path }).rows : rows).some((row) => row.key === key);
    if (!isThere) {
      const has = isList ? counted(total, "item") : rows.map((row) => row.key).join(", ") || "no members";
      throw mcpErrors.unknownPath(text, pathText(path) || "It", has);
    }
    path.push(key);
  }
  return path;
}

function messageRows({ thread: { values } }: Scene, entries: Entry[], shorten: (text: string) => string): string[] {
  return entries.map(({ id, hash }, at) =>
    indented(`[${at}] id ${id}, ${shorten(wholeText(values.brief, values.brief.read(hash)))}`, 0),
  );
}

/** Nothing for a key that is no list of messages. */
export function conversationRows(scene: Scene, key: string, shorten: (text: string) => string): string[] | undefined {
  const { values } = scene.thread;
  const items = conversationItems(values, stateHashes(scene)[key]);
  return items?.length ? messageRows(scene, entriesOf(values, items), shorten) : undefined;
}

export function checkMessageIds(scene: Scene, key: string | undefined, ids: string[]): void {
  const { entries } = conversationOf(scene, key);
  const unknown = ids.find((id) => !entries.some((entry) => entry.id === id));
  if (unknown === undefined) return;
  throw mcpErrors.unknownMessage(unknown, messageRows(scene, entries, (text) => line(text, 80)).slice(-MOST_LISTED));
}
