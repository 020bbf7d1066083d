/** How a kept file writes a transcript's values: each message and each large value once, and a text line by line. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Json, JsonObject, Value } from "../../protocol/values";
import { isObject, mapValues } from "../../values/forms";

const SHARED_SIZE = 160;
const ALWAYS_THERE = ["additional_kwargs", "response_metadata", "tool_calls", "invalid_tool_calls"];

const isMessage = (value: Json): value is JsonObject & { fields: JsonObject } =>
  isObject(value) && value.$lg === "message";

export class ValueWriter {
  private readonly shared = new Map<string, number>();
  private readonly byObject = new WeakMap<object, number>();
  private readonly byContent = new Map<string, [number, JsonObject]>();

  /** `isShared`: it is likely to come again, as a model's parameters do. */
  write(given: Value, isShared = false): Json {
    const value = given as Json;
    if (typeof value === "string")
      return value.trim().includes("\n") ? { $lg: "lines", lines: value.split("\n") } : value;
    if (Array.isArray(value)) return withRanges(value.map((item) => this.write(item)));
    if (!isObject(value)) return value;
    if (!isMessage(value) && !isShared) return mapValues(value, (member) => this.write(member));

    const text = this.byObject.has(value) ? "" : JSON.stringify(value);
    const known = this.byObject.get(value) ?? this.shared.get(text);
    if (known) return (this.byObject.set(value, known), { $lg: "same", as: String(known) });
    if (!isMessage(value) && text.length < SHARED_SIZE) return this.write(value);
    const own = this.shared.size + 1;
    this.shared.set(text, own);
    this.byObject.set(value, own);
    return isMessage(value) ? this.message(value, own) : { $lg: "shared", n: own, value: this.write(value) };
  }

  /** A reply is in the state with an id or a name that it did not have. */
  private message({ fields, $lg, ...tag }: JsonObject & { fields: JsonObject }, own: number): JsonObject {
    const key = JSON.stringify([fields.type, fields.content, fields.tool_calls, fields.tool_call_id]);
    const [like, earlier = {}] = this.byContent.get(key) ?? [];
    const isLike = like !== undefined && Object.keys(earlier).every((name) => name in fields);
    this.byContent.set(key, [own, fields]);
    const isImplied = ([name, field]: [string, Json]): boolean =>
      isLike
        ? isDeepStrictEqual(earlier[name], field)
        : ALWAYS_THERE.includes(name) && /^(\[\]|\{\})$/.test(JSON.stringify(field));
    const written = Object.fromEntries(Object.entries(fields).filter((entry) => !isImplied(entry)));
    return {
      $lg: "message",
      n: own,
      ...(isLike && { like }),
      ...tag,
      fields: mapValues(written, (field) => this.write(field)),
    };
  }
}

function withRanges(items: Json[]): Json[] {
  const joined: Json[] = [];
  for (const item of items) {
    const [last, next] = [rangeOf(joined.at(-1)), rangeOf(item)];
    if (last && next && isObject(item)) joined[joined.length - 1] = { ...item, as: extended(last, Number(next)) };
    else joined.push(item);
  }
  return joined;
}

const rangeOf = (item: Json | undefined): string | undefined =>
  isObject(item) && item.$lg === "same" ? String(item.as) : undefined;

function extended(ranges: string, number: number): string {
  const [, start, first, last = first] = /^(.*?)(\d+)(?:-(\d+))?$/.exec(ranges)!;
  return Number(last) + 1 === number ? `${start}${first}-${number}` : `${ranges} ${number}`;
}

/** It throws for a reference to nothing. */
export class ValueReader {
  private readonly written = new Map<number, JsonObject>();
  private readonly values = new Map<number, Value>();

  /** A tool may have sorted the file's keys, so a reference can come first. */
  constructor(document: Json) {
    const collect = (json: Json): void => {
      if (isObject(json) && (json.$lg === "message" || json.$lg === "shared") && typeof json.n === "number")
        this.written.set(json.n, json);
      if (json instanceof Object) Object.values(json).forEach(collect);
    };
    collect(document);
  }

  read(json: Json): Value {
    if (Array.isArray(json)) return json.flatMap((item) => this.referredBy(item) ?? [this.read(item)]);
    if (!isObject(json)) return json;
    if (json.$lg === "lines") return (json.lines as string[]).join("\n");
    if (json.$lg === "same") return this.referredBy(json)![0]!;
    if (json.$lg === "shared" || (json.$lg === "message" && "n" in json)) return this.numbered(Number(json.n));
    return mapValues(json, (member) => this.read(member));
  }

  private referredBy(json: Json): Value[] | undefined {
    return rangeOf(json)
      ?.split(" ")
      .flatMap((range) => {
        const [first = NaN, last = first] = range.split("-").map(Number);
        this.numbered(last);
        return Array.from({ length: last - first + 1 }, (_, at) => this.numbered(first + at));
      });
  }

  private numbered(number: number): Value {
    if (this.values.has(number)) return this.values.get(number)!;
    const written = this.written.get(number);
    if (!written) throw new Error(`it refers to a value ${number}, which it lacks`);
    // One that refers to itself is then found lacking.
    this.written.delete(number);
    const { n, like, ...tag } = written;
    const earlier = like === undefined ? {} : (this.numbered(Number(like)) as { fields: Fields }).fields;
    const value =
      tag.$lg === "shared"
        ? this.read(tag.value!)
        : { ...tag, fields: { ...earlier, ...(this.read(tag.fields!) as Fields) } };
    this.values.set(number, value as Value);
    return value as Value;
  }
}
