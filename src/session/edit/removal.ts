/** Chooses the messages that a removal takes. A tool call and its results always go together. */
import type { Removal } from "../../protocol/client/requests";
import type { Hash } from "../../protocol/values";
import { writeList } from "../../values/blobs";
import {
  conversationItems,
  conversationKeys,
  entriesOf,
  membersOf,
  messageOf,
  pair,
  type Entry,
} from "../conversation";
import { sessionErrors } from "../errors";
import { conversationOf } from "../inspect/messages";
import { abbreviated } from "../inspect/abbreviation";
import { refusedPrefix } from "../pairing/opening";
import { checkpointOf, outerScene, type Scene } from "../scene";
import { Draft, type Change, type Edit } from "./draft";

export interface Outcome extends Pick<Removal, "mends" | "note" | "waiting"> {
  /** The conversation afterwards. A message whose id is not in it is removed. */
  kept: Entry[];
}

export type Choice = (entries: Entry[], context: { key: string; scene: Scene; draft: Draft }) => Outcome;

export function without(entries: Entry[], indexes: number[]): Entry[] {
  const going = new Set(indexes);
  for (const members of pair(entries).exchanges.map(membersOf)) {
    if (members.some((index) => going.has(index))) for (const index of members) going.add(index);
  }
  return entries.filter((_, index) => !going.has(index));
}

export const withIds =
  (ids: string[]): Choice =>
  (entries, { key }) => {
    const indexes = new Map(entries.map(({ id }, index) => [id, index]));
    const unknown = ids.find((id) => !indexes.has(id));
    if (unknown !== undefined) throw sessionErrors.unknownMessage(unknown, key);
    return {
      kept: without(
        entries,
        ids.map((id) => indexes.get(id)!),
      ),
    };
  };

export const allButLast =
  (keep: number): Choice =>
  (entries) => {
    const first = entries.findIndex(({ type }) => type !== "system");
    const cut = entries.length - keep;
    if (first < 0 || cut <= first) return { kept: entries };
    const paired = without(entries, [...entries.keys()].slice(first, cut));
    const question = entries.findLastIndex(({ type }, index) => type === "human" && index < cut);
    // With no human message to lose, the conversation starts no worse than it did.
    const refused = question < 0 ? 0 : refusedPrefix(paired.slice(first));
    const kept = without(paired, [...paired.keys()].slice(first, first + refused));
    if (kept.length - first === keep) return { kept };
    const why =
      refused > 0
        ? "Gemini refuses a tool call before the first human message"
        : "providers refuse a tool's result without its call";
    const remedy = question < 0 ? "" : ` Keep ${entries.length - question} to start at the human message before them.`;
    return { kept, note: `This keeps ${kept.length - first} of the last ${keep}, because ${why}.${remedy}` };
  };

export const all: Choice = () => ({ kept: [] });

export function planRemoval(
  scene: Scene,
  keyGiven: string | undefined,
  choose: Choice,
  withParents = false,
): { removal: Removal; change: Edit } {
  const { values } = scene.thread;
  const { key, entries } = conversationOf(scene, keyGiven);
  const mended = new Draft(values);
  const { kept, ...words } = choose(entries, { key, scene, draft: mended });
  const keptIds = new Set(kept.map(({ id }) => id));
  const removed = entries.filter(({ id }) => !keptIds.has(id));
  const ids = removed.map(({ id }) => id);
  const around = removalAround(scene, mended, new Set(ids));
  return {
    removal: {
      removed: ids,
      inParents: around?.found.size,
      messages: removed.map((entry) => abbreviated(messageOf(values.brief, entry), values).value),
      ...words,
    },
    change: (_scene, draft) => {
      for (const [hash, text] of mended.blobs) draft.addBlob(hash, text);
      return { channels: { [key]: listOf(draft, kept) }, outer: withParents ? around?.change : undefined };
    },
  };
}

function listOf(draft: Draft, entries: Entry[]): Hash {
  const hashes = entries.map(({ hash }) => hash);
  return draft.addValue(writeList(hashes, draft.addBlob));
}

/** When a subgraph ends, its messages are added to those of the graph around it, which still has what it removed. */
function removalAround(
  inner: Scene,
  draft: Draft,
  ids: Set<string>,
): { change: Change; found: Set<string> } | undefined {
  if (inner.position.length < 2 || ids.size === 0) return undefined;
  const scene = outerScene(inner);
  const { values } = scene.thread;
  const { graphPath, state } = checkpointOf(scene);
  const isInTool = scene.shapes.node(graphPath, checkpointOf(inner).graphPath.at(-1)!)?.runsTools;
  const further = removalAround(scene, draft, ids);
  const found = new Set(further?.found);
  const channels: Change["channels"] = {};
  for (const key of conversationKeys(values, state)) {
    const entries = entriesOf(values, conversationItems(values, state[key]) ?? []);
    // The call that runs this subgraph is about to get its result.
    const spared = isInTool ? (pair(entries).exchanges.at(-1)?.index ?? Infinity) : Infinity;
    const going = [...entries.keys()].filter((index) => index < spared && ids.has(entries[index]!.id));
    for (const index of going) found.add(entries[index]!.id);
    if (going.length > 0) channels[key] = listOf(draft, without(entries, going));
  }
  return found.size > 0 ? { change: { channels, outer: further?.change }, found } : undefined;
}
