/** The long-term store as it was at a position. */
import { isDeepStrictEqual } from "node:util";
import type { StoreView } from "../../protocol/client/activity";
import type { StoreItem } from "../../protocol/runner/events";
import type { Json } from "../../protocol/values";
import { timestamp } from "../../store/clock";
import { mapTexts } from "../credentials/leaves";
import type { Scene } from "../scene";
import type { Target } from "../targets/target";
import { addressOf, itemsSeenAt } from "./seen";
import { isPresent, timeOf } from "./standing";
import { itemsAsTheyWere, storeItemsFor } from "./supplied";

export async function storeView({ thread, position }: Scene, target: Target): Promise<StoreView> {
  const isPast = !isPresent(thread, position) || undefined;
  const { hasStore, isStoreInMemory } = target.description;
  if (!hasStore) {
    const items = itemsAsTheyWere(thread, position);
    const ahead = isPast && storeItemsFor(thread, target.description, position);
    return { supplied: true, items, isPast, changedSince: ahead && changes(items, ahead) };
  }
  // To look at an application's thread loads no code.
  const runner = thread.details.isFromApplication ? target.liveRunner : await target.runner();
  const now = (await runner?.request("listStore", {}))?.items;
  const own = { supplied: false, isPast, isInMemory: isStoreInMemory || undefined, isFromRecord: !now || undefined };
  if (now && !isPast) return { ...own, items: now };
  const { items, unknown } = itemsSeenAt(thread, isPast ? timeOf(thread, position) : timestamp(), now);
  // What was recorded has no credentials.
  const comparable = (value: Json): Json => mapTexts(value, (text) => target.secrets.certain.replace(text));
  const changedSince = now && changes(items, now, comparable);
  return { ...own, items, changedSince, unknown: unknown.length > 0 ? unknown : undefined };
}

function changes(then: StoreItem[], now: StoreItem[], comparable = (value: Json) => value): StoreItem[] | undefined {
  const before = new Map(then.map((item) => [addressOf(item), comparable(item.value)]));
  const kept = new Set(now.map(addressOf));
  const changed = [
    ...now.filter((item) => !isDeepStrictEqual(before.get(addressOf(item)), comparable(item.value))),
    ...then.filter((item) => !kept.has(addressOf(item))).map(({ namespace, key }) => ({ namespace, key, value: null })),
  ];
  return changed.length > 0 ? changed : undefined;
}
