/** The content blocks that repeat a reply's tool calls, each in its provider's form. Most clients send these, not the calls. */
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../../protocol/errors";
import { parseTypedJson } from "../../../protocol/typed-json";
import type { Fields, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { fieldsOf, isAbsent, isTagged, shown } from "../../../values/forms";
import { valueOfTyped } from "../../../values/literals";
import { omitting, omittingIn, partsOf, startsWith } from "./blocks";
import { replyErrors } from "./errors";

interface Form {
  /** The call that the block holds. Its `args` may be JSON in a text. */
  read(block: Fields): Partial<Fields>;
  write(block: Fields, call: Fields, json: string): Fields;
}

const standard: Form = {
  read: ({ id, name, args }) => ({ id, name, args }),
  write: (block, { id = null, name = null, args = {} }) => ({
    ...omittingIn(partsOf(omitting(block, "error")), "extras", "arguments", "partial_json"),
    type: typeof args === "string" ? "invalid_tool_call" : "tool_call",
    id,
    name,
    args,
  }),
};

const FORMS: Record<string, Form> = {
  tool_call: standard,
  tool_call_chunk: standard,
  invalid_tool_call: standard,
  tool_use: {
    read: ({ id, name, input }) => ({ id, name, args: input }),
    write: (block, { id = null, name = null, args }) => ({
      ...partsOf(omitting(block, "partial_json")),
      id,
      name,
      input: fieldsOf(args) ? args! : {},
    }),
  },
  function_call: {
    read: ({ call_id, name, arguments: args }) => ({ id: call_id, name, args }),
    write: (block, { id = null, name = null }, json) => ({ ...block, call_id: id, name, arguments: json }),
  },
  custom_tool_call: {
    read: ({ call_id, name, input = null }) => ({ id: call_id, name, args: { __arg1: input } }),
    write: (block, { id = null, name = null, args }) => ({
      ...block,
      call_id: id,
      name,
      input: Object.values(partsOf(args))[0] ?? "",
    }),
  },
  functionCall: {
    read: ({ functionCall }) => partsOf(functionCall),
    write: (block, { id = null, name = null, args = {} }) => ({
      ...block,
      // The client sends no id that it has made up with the result either.
      functionCall: { ...(!startsWith(id, "lc-tool-call-") && { id }), name, args },
    }),
  },
};

function formOf(block: Value): Form | undefined {
  const { type } = partsOf(block);
  return typeof type === "string" && Object.hasOwn(FORMS, type) ? FORMS[type] : undefined;
}

const callIn = (block: Value): Partial<Fields> | undefined => formOf(block)?.read(partsOf(block));

/** For each call, the index of the block that repeats it, or -1. A block with no id goes by its name and place. */
function placesOf(blocks: Value[], calls: Fields[]): number[] {
  const copies = blocks.map(callIn);
  return calls.map((call) => {
    const index = copies.findIndex((copy) => copy && (copy.id == null ? copy.name === call.name : copy.id === call.id));
    if (index >= 0) copies[index] = undefined;
    return index;
  });
}

/** Numbers stay as they were typed. */
export function argumentsText(values: Values, args: Value | undefined): string {
  function text(value: Value): string {
    if (Array.isArray(value)) return `[${value.map(text).join(",")}]`;
    const members = Object.entries(partsOf(value)).filter(([, member]) => !isAbsent(member));
    if (members.length > 0)
      return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${text(member)}`).join(",")}}`;
    const isNumber = isTagged(value) && ["literal", "int", "bigint"].includes(value.$lg);
    return isNumber ? String(value.value) : JSON.stringify(shown(value, values.read));
  }
  return typeof args === "string" ? args : text(args ?? {});
}

export const callsIn = (blocks: Value[]): Fields[] =>
  blocks.map(callIn).filter((call) => call !== undefined) as Fields[];

/** For each call, the members that an edit has changed in its block. */
export function editsOfBlocks(calls: Fields[], before: Value[], after: Value[]): Fields[] {
  const [oldPlaces, places] = [placesOf(before, calls), placesOf(after, calls)];
  return calls.map((_, order) => {
    const [was, is] = [callIn(before[oldPlaces[order]!] ?? null), callIn(after[places[order]!] ?? null)];
    if (!was || !is) return {};
    return {
      ...(was.name !== is.name && { name: is.name ?? null }),
      ...(!isDeepStrictEqual(was.args, is.args) && { args: parsedArguments(is.args ?? {}) }),
    };
  });
}

export function parsedArguments(args: Value): Value {
  try {
    return typeof args === "string" ? valueOfTyped(parseTypedJson(args)) : args;
  } catch (error) {
    throw replyErrors.argumentsNotJson(messageOf(error));
  }
}

/**
 * The blocks, with those of the calls `before` now saying what `after` does. `required` is the type of block that each
 * call must have, as some clients leave out a call that has none.
 */
export function withCallBlocks(
  values: Values,
  blocks: Value[],
  { before, after }: Record<"before" | "after", Fields[]>,
  required: string | undefined,
): Value[] {
  const [oldPlaces, places] = [placesOf(blocks, before), placesOf(blocks, after)];
  const slots = [...new Set([...oldPlaces, ...places])].filter((place) => place >= 0).sort((a, b) => a - b);
  // Clients send the calls that have no block last, so with one block they all need one, to keep their order.
  const usual =
    required ?? slots.map((slot) => partsOf(blocks[slot]).type as string).find((type) => type !== "custom_tool_call");
  const copies = after.flatMap((call, order): Value[] => {
    const block = blocks[places[order]!] ?? (usual === undefined ? undefined : { type: usual });
    if (block === undefined) return [];
    const isAsItWas = places[order]! >= 0 && isDeepStrictEqual(before[oldPlaces.indexOf(places[order]!)], call);
    return [isAsItWas ? block : formOf(block)!.write(partsOf(block), call, argumentsText(values, call.args))];
  });
  const placed = blocks.flatMap((block, index) => (slots.includes(index) ? copies.splice(0, 1) : [block]));
  return [...placed, ...copies];
}
