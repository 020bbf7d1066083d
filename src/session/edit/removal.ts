/** Chooses the messages that a removal takes. A tool call and its results always go together. */
import type { Removal } from "../../protocol/client/requests";
import { writeList } from "../../values/blobs";
import { isAnswered, isLatest, membersOf, messageOf, pair, type Entry } from "../conversation";
import { sessionErrors } from "../errors";
import { conversationOf } from "../inspect/messages";
import { abbreviated } from "../inspect/tree";
import { innermost, pendingAt } from "../position";
import type { Scene } from "../scene";
import type { Edit } from "./draft";

/** Returns indexes into the conversation. */
export type Choice = (entries: Entry[], key: string, scene: Scene) => number[];

export const withIds =
  (ids: string[]): Choice =>
  (entries, key) => {
    const indexes = new Map(entries.map(({ id }, index) => [id, index]));
    return ids.map((id) => {
      if (!indexes.has(id)) throw sessionErrors.unknownMessage(id, key);
      return indexes.get(id)!;
    });
  };

export const allButLast =
  (keep: number): Choice =>
  (entries) => {
    const first = entries.findIndex(({ type }) => type !== "system");
    return first < 0 ? [] : [...entries.keys()].slice(first, Math.max(first, entries.length - keep));
  };

export const all: Choice = (entries) => [...entries.keys()];

/** The latest call is spared while a pending node may still answer it. */
export const unpaired: Choice = (entries, _key, { position }) => {
  const { exchanges, orphans } = pair(entries);
  const goesOn = pendingAt(innermost(position)).length > 0;
  const broken = exchanges.filter((exchange) => !isAnswered(exchange) && !(goesOn && isLatest(exchange, entries)));
  return [...orphans, ...broken.map(({ index }) => index)];
};

export function planRemoval(
  scene: Scene,
  keyGiven: string | undefined,
  choose: Choice,
): { removal: Removal; change: Edit } {
  const { thread } = scene;
  const { key, entries } = conversationOf(scene, keyGiven);
  const going = new Set(choose(entries, key, scene));
  for (const members of pair(entries).exchanges.map(membersOf)) {
    if (members.some((index) => going.has(index))) for (const index of members) going.add(index);
  }
  const removed = entries.filter((_, index) => going.has(index));
  const kept = entries.filter((_, index) => !going.has(index)).map(({ hash }) => hash);
  return {
    removal: {
      removed: removed.map(({ id }) => id),
      messages: removed.map((entry) => abbreviated(messageOf(thread.values, entry)).value),
    },
    change: (_scene, draft) => ({ channels: { [key]: draft.addValue(writeList(kept, draft.addBlob)) } }),
  };
}
