/** A graph's own store keeps no history. What it held at a time is worked out from what the thread read and wrote. */
import type { ItemAddress } from "../../protocol/client/activity";
import type { StoreItem } from "../../protocol/runner/events";
import type { Json } from "../../protocol/values";
import { grouped } from "../../protocol/grouped";
import type { StoreOperationRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";

interface Sighting extends ItemAddress {
  at: string;
  isWrite?: boolean;
  /** `null` for no item. A write may not know what it replaced. */
  before?: () => Json;
  after: () => Json;
}

export const addressOf = ({ namespace, key }: ItemAddress): string => JSON.stringify([namespace, key]);

/** `now` is what the store holds, if it can be asked. */
export function itemsSeenAt(
  thread: Thread,
  time: string,
  now: StoreItem[] = [],
): { items: StoreItem[]; unknown: ItemAddress[] } {
  const sightings = grouped(sightingsIn(thread), addressOf);
  const live = new Map(now.map((item) => [addressOf(item), item]));
  const [items, unknown]: [StoreItem[], ItemAddress[]] = [[], []];
  for (const address of new Set([...live.keys(), ...sightings.keys()])) {
    const [item, seen = []] = [live.get(address), sightings.get(address)];
    const { namespace, key } = item ?? seen[0]!;
    const isOlder = item && !(Date.parse(item.updatedAt ?? "") > Date.parse(time));
    const isUnchanged = isOlder && !seen.some(({ at, isWrite }) => isWrite && at > time);
    const value = isUnchanged ? item.value : valueAt(seen, time);
    if (value === undefined) unknown.push({ namespace, key });
    else if (value !== null) items.push(isUnchanged ? item : { namespace, key, value });
  }
  return { items, unknown };
}

/** Others write too, so the nearest sighting is the best. */
function valueAt(seen: Sighting[], time: string): Json | undefined {
  const [earlier, later] = [seen.findLast(({ at }) => at <= time), seen.find(({ at }) => at > time)];
  const distance = ({ at }: Sighting): number => Math.abs(Date.parse(at) - Date.parse(time));
  const isLaterNearer = later?.before && (!earlier || distance(later) < distance(earlier));
  return isLaterNearer ? later.before!() : earlier?.after();
}

/** Oldest first, of all branches, since such a store is never rolled back. A task's record is copied from go to go. */
function sightingsIn(thread: Thread): Sighting[] {
  const tasks = thread.allExecutions().flatMap((execution) => execution.tasks);
  const operations = tasks.flatMap(({ storeOperations }) => storeOperations?.entries ?? []);
  return [...new Map(operations.map((operation) => [operation.at, operation])).values()]
    .filter(({ error }) => error === undefined)
    .sort((a, b) => (a.at < b.at ? -1 : 1))
    .flatMap((operation) => sightingsBy(thread.values, operation));
}

function sightingsBy(values: Values, record: StoreOperationRecord): Sighting[] {
  const { operation, namespace, key = "", value, before, at } = record;
  const after = (): Json => (value === undefined ? null : values.shown(value));
  if (operation === "listNamespaces") return [];
  if (operation === "get") return [{ namespace, key, at, before: after, after }];
  if (operation === "search") {
    const found = after();
    return (Array.isArray(found) ? (found as StoreItem[]) : [])
      .filter((item) => Array.isArray(item?.namespace))
      .map((item) => ({ ...item, at, before: () => item.value, after: () => item.value }));
  }
  const replaced = before === undefined ? undefined : (): Json => before && values.shown(before);
  return [{ namespace, key, at, isWrite: true, before: replaced, after }];
}
