/** How a value changed, down to the member that did: `budget 5 → 4`, `plan.city "Rome" → "Paris"`, `+2 notes: …`. */
import type { ValuePath } from "../../../protocol/client/views";
import { number } from "../../../protocol/counted";
import type { Hash, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { areAlike, isUnordered } from "../../../values/alike";
import { listItems } from "../../../values/blobs";
import { contentOf, fieldsOf, isAbsent, isListNode } from "../../../values/forms";
import { EMPTY_LIST } from "../../../values/list-ends";
import { fullLength, longTextIn } from "../../../values/long-texts";
import { sharePieces } from "../../../values/pieces";
import { isBinary } from "../../../values/sizes";
import { shapeOf } from "../../../values/tables";
import { sharedStart } from "../../../values/text-cuts";
import { pathText } from "../tree";
import { listChange, type Item } from "./list-change";
import { isEmpty, line, LINE_LENGTH, VALUE_LENGTH, valueText } from "./wording";

export interface ValueChange {
  path: ValuePath;
  text: string;
}

const ITEMS_NAMED = 5;
const SHARED_CONTEXT = 12;

function itemsText(values: Values, sign: "+" | "−", path: ValuePath, count: number, first: Value[]): string {
  const room = count === 1 ? LINE_LENGTH : VALUE_LENGTH;
  const named = first.map((item) => valueText(values, item, room));
  return line(`${sign}${count} ${pathText(path)}: ${named.join(", ")}${count > named.length ? ", …" : ""}`);
}

export function storedItemsText(values: Values, sign: "+" | "−", path: ValuePath, items: Item[]): string {
  const first = items.slice(0, ITEMS_NAMED).map(({ hash }) => values.read(hash));
  return itemsText(values, sign, path, items.length, first);
}

export function* storedChanges(values: Values, path: ValuePath, before?: Hash, after?: Hash): Generator<ValueChange> {
  const [old, now] =
    before !== undefined && after !== undefined
      ? values.readPair(before, after)
      : [before, after].map((hash) => (hash === undefined ? undefined : values.read(hash)));
  yield* changesIn(values, path, old, now);
}

export function* changesIn(values: Values, path: ValuePath, before?: Value, after?: Value): Generator<ValueChange> {
  const [old, now] = [before, after].map((value) => (value === undefined || isAbsent(value) ? undefined : value));
  const told = (text: string): ValueChange => ({ path, text: line(`${pathText(path)} ${text}`) });
  if (old === now || (old === undefined && isEmpty(now!))) return;
  if (now === undefined) return yield told("removed");
  if (isListNode(now) && (old === undefined || isListNode(old))) {
    const { added, removed } = listChange(values, old ?? EMPTY_LIST, now);
    if (added.length === removed.length && added.every(({ index }, at) => index === removed[at]!.index)) {
      for (const [at, { hash, index }] of added.entries())
        yield* storedChanges(values, [...path, index], removed[at]!.hash, hash);
      if (added.length === 0 && old && old.refs.join() !== now.refs.join()) yield told("reordered");
      return;
    }
    if (removed.length > 0) yield { path, text: storedItemsText(values, "−", path, removed) };
    if (added.length > 0) yield { path, text: storedItemsText(values, "+", path, added) };
    return;
  }
  if (old === undefined) return yield told(`= ${valueText(values, now, LINE_LENGTH)}`);
  if (isUnordered(old) && areAlike(values.read, old, now)) return;
  // A long list is no longer stored by its items.
  const [a, b] = [contentOf(old), contentOf(now)].map((value, at, both) =>
    isListNode(value) && Array.isArray(both[1 - at]) ? listItems(value, values.read).map(values.read) : value,
  );
  const isTable = shapeOf(old) ?? shapeOf(now);
  if (!isTable && Array.isArray(a) && Array.isArray(b)) return yield* inlineChanges(values, path, a, b);
  const [oldFields, newFields] = [fieldsOf(old), fieldsOf(now)];
  if (!isTable && oldFields && newFields) {
    const keys = new Set([...Object.keys(newFields), ...Object.keys(oldFields)]);
    const at = (fields: typeof oldFields, key: string): Value | undefined =>
      Object.hasOwn(fields, key) ? fields[key] : undefined;
    for (const key of keys) {
      if (!sharePieces(oldFields, newFields, key))
        yield* changesIn(values, [...path, key], at(oldFields, key), at(newFields, key));
    }
    return;
  }
  if (areAlike(values.read, old, now)) return;
  const areTexts = typeof a === "string" && typeof b === "string" && !isBinary(old) && !isBinary(now);
  if (areTexts) return yield told(textChange(values, a, b));
  const [from, to] = [valueText(values, old), valueText(values, now)];
  yield told(from === to ? "changed" : `${from} → ${to}`);
}

function* inlineChanges(values: Values, path: ValuePath, before: Value[], after: Value[]): Generator<ValueChange> {
  if (before.length === after.length) {
    for (const index of after.keys()) {
      if (!sharePieces(before, after, index)) yield* changesIn(values, [...path, index], before[index], after[index]);
    }
    return;
  }
  const isGrown = after.length > before.length;
  const [shorter, longer] = isGrown ? [before, after] : [after, before];
  let kept = 0;
  const others = [...longer.keys()].filter((at) => {
    const isKept =
      kept < shorter.length &&
      (sharePieces(longer, shorter, at, kept) || areAlike(values.read, longer[at]!, shorter[kept]!));
    kept += Number(isKept);
    return !isKept;
  });
  const text =
    kept === shorter.length
      ? itemsText(
          values,
          isGrown ? "+" : "−",
          path,
          others.length,
          others.slice(0, ITEMS_NAMED).map((at) => longer[at]!),
        )
      : line(`${pathText(path)} ${valueText(values, before)} → ${valueText(values, after)}`);
  yield { path, text };
}

/** Long texts that start alike are shown from where they part. */
function textChange(values: Values, before: string, after: string): string {
  const shared = sharedStart(before, after);
  if (shared >= VALUE_LENGTH / 2 && (longTextIn(before) ?? longTextIn(after))) {
    const [from, to] = [before, after].map((text) => number(fullLength(text)));
    return from === to ? "changed" : `${from} → ${to} characters`;
  }
  if (shared < VALUE_LENGTH / 2) return `${valueText(values, before)} → ${valueText(values, after)}`;
  if (shared === before.length) return `+ ${valueText(values, after.slice(shared), LINE_LENGTH)}`;
  const rest = (text: string): string => valueText(values, `…${text.slice(shared - SHARED_CONTEXT)}`);
  return `${rest(before)} → ${rest(after)}`;
}
