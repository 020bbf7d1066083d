/** Cuts long texts and lists, for a view that shows many values at once. Large base64 gives way to a reference. */
import { base64OfEscapes, MORE, replaceBase64, SHOWN_ITEMS, SHOWN_TEXT_LENGTH } from "../../protocol/embedded";
import type { Hash, Json, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { contentOf, fieldsOf, isObject, mapValues, shown } from "../../values/forms";
import { longTextIn } from "../../values/long-texts";
import { withReferences, withStoredReference } from "./embedded";
import { childrenOf, isList } from "./tree";

/** About the most characters of one value, however its texts and lists are nested. */
export const SHOWN_SIZE = 2_000_000;
const MEMBER_SIZE = 10;

/** `values`: the JSON was read from their `brief` form. */
export function abbreviated<Shown extends Json>(json: Shown, values?: Values): { value: Shown; abbreviated?: true } {
  let wasCut = false;
  function cut(value: Json): Json {
    wasCut ||= value === MORE;
    if (typeof value === "string" && value.length > SHOWN_TEXT_LENGTH) {
      wasCut = true;
      const text = withoutData(value, values);
      return text.length > SHOWN_TEXT_LENGTH ? `${text.slice(0, SHOWN_TEXT_LENGTH)}…` : text;
    }
    if (!Array.isArray(value)) return isObject(value) ? mapValues(value, cut) : value;
    wasCut ||= value.length > SHOWN_ITEMS;
    return value.slice(0, SHOWN_ITEMS).map(cut);
  }
  const value = cut(json) as Shown;
  return wasCut ? { value, abbreviated: true } : { value };
}

function withoutData(text: string, values: Values | undefined): string {
  const long = values && longTextIn(text);
  if (!long) return withReferences(base64OfEscapes(text) ?? text);
  const isProse = replaceBase64(long.start, () => "") === long.start;
  return isProse
    ? long.start
    : (withStoredReference(values, long) ?? withReferences(values.join(long.pieces) as string));
}

/** As much of a stored value as `abbreviated` keeps, or as fits in `room`. No more of it is read. */
export function startOf({ brief }: Values, hash: Hash, spelled = false, room = SHOWN_SIZE): Json {
  function visit(value: Value): Json {
    const content = contentOf(value);
    const isItems = isList(content);
    if (!isItems && !fieldsOf(content)) {
      const json = shown(value, brief.read, spelled);
      room -= typeof json === "string" ? Math.min(json.length, SHOWN_TEXT_LENGTH) : 0;
      return json;
    }
    const members: [string | number, Json][] = [];
    for (const { key, read } of childrenOf(brief, content, isItems ? { count: SHOWN_ITEMS + 1 } : {})) {
      const isOver = (room -= MEMBER_SIZE) < 0;
      members.push(isOver ? [MORE, MORE] : [key, visit(read())]);
      if (isOver) break;
    }
    return isItems ? members.map(([, item]) => item) : Object.fromEntries(members);
  }
  return visit(brief.read(hash));
}

export function abbreviatedValue(values: Values, hash: Hash, spelled?: boolean, room?: number): Json {
  return abbreviated(startOf(values, hash, spelled, room), values).value;
}
