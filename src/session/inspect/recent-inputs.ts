/** The graph's latest inputs. A client asks for them at every stop, so a large one is abbreviated until it is chosen. */
import { LRUCache } from "lru-cache";
import type { InputForm } from "../../protocol/client/turns";
import { mapStrings, SHOWN_TEXT_LENGTH } from "../../protocol/embedded";
import { UserError } from "../../protocol/errors";
import type { Json } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { withReferences } from "./embedded";

/** As JSON. */
const LONGEST_WHOLE = 50_000;
const CUT_LENGTH = 2000;

interface Offer {
  input: Json;
  isAbbreviated: boolean;
  isCut: boolean;
}

const offers = new LRUCache<string, Offer>({ max: 20 });

export function withoutLargeData(json: Json): Json {
  return mapStrings(json, (text) => (text.length > SHOWN_TEXT_LENGTH ? withReferences(text) : text));
}

export function recentInputsOf({ store, graph }: Thread): Pick<InputForm, "recentInputs" | "abbreviatedInputs"> {
  const recent = store.graphData.recentInputs(graph).map(({ id, read }) => {
    if (!offers.has(id)) offers.set(id, offerOf(read()));
    return { id, ...offers.get(id)! };
  });
  const abbreviated = recent.flatMap(({ id, isAbbreviated, isCut }, index) =>
    isAbbreviated ? [[index, { id, isCut }] as const] : [],
  );
  return {
    recentInputs: recent.map(({ input }) => input),
    abbreviatedInputs: abbreviated.length > 0 ? Object.fromEntries(abbreviated) : undefined,
  };
}

/** As it was typed, with references in place of its images. */
export function recentInput({ store, graph }: Thread, id: string): Json {
  const found = store.graphData.recentInputs(graph).find((input) => input.id === id);
  if (!found) throw new UserError("input-gone", "That input is no longer among the recent ones. Choose another.");
  return withoutLargeData(found.read());
}

function offerOf(whole: Json): Offer {
  const input = withoutLargeData(whole);
  const text = JSON.stringify(input);
  if (text.length > LONGEST_WHOLE) return { input: startOf(input), isAbbreviated: true, isCut: true };
  return { input, isAbbreviated: text !== JSON.stringify(whole), isCut: false };
}

function startOf(input: Json): Json {
  let room = CUT_LENGTH;
  function cut(value: Json): Json {
    room -= 10;
    if (typeof value === "string") {
      const kept = value.slice(0, CUT_LENGTH / 10);
      room -= kept.length;
      return kept === value ? value : `${kept}…`;
    }
    if (typeof value !== "object" || value === null) return value;
    const members: [string, Json][] = [];
    for (const [key, member] of Object.entries(value)) {
      if (room <= 0) break;
      members.push([key, cut(member)]);
    }
    return Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members);
  }
  return cut(input);
}
