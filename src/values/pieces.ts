/** Puts a value together from its pieces, each member only when it is asked for. */
import type { Hash, Json, ListNode, Pieces, Value } from "../protocol/values";

type Key = string | number;
type Getter = (() => Value) & { pieces?: Pieces };

export function isPieces(json: unknown): json is Pieces {
  return (json as Partial<Pieces> | null | undefined)?.$lg === "pieces";
}

/** The size of the pieces that a blob's JSON refers to. */
export function sizeApart(json: Json): number {
  if (typeof json !== "object" || json === null) return 0;
  if (isPieces(json)) return json.size;
  let size = 0;
  for (const member of Object.values(json)) size += sizeApart(member);
  return size;
}

/** The nodes by which a blob's JSON refers to others. */
export function linksIn(outline: Json): (Pieces | ListNode)[] {
  const links: (Pieces | ListNode)[] = [];
  const visit = (json: Json | undefined, isBare: boolean): void => {
    if (typeof json !== "object" || json === null) return;
    if (Array.isArray(json)) return json.forEach((item) => visit(item, false));
    if (isPieces(json) || (json.$lg === "list" && !isBare))
      return void links.push(json as unknown as Pieces | ListNode);
    for (const [key, member] of Object.entries(json)) visit(member, !isBare && key === "fields" && "$lg" in json);
  };
  visit(outline, false);
  return links;
}

export function refsIn(text: string): Hash[] {
  return text.includes('"refs"') ? linksIn(JSON.parse(text) as Json).flatMap(({ refs }) => refs) : [];
}

/** False only for a blob's text that surely has none. */
export function hasPieces(text: string): boolean {
  return text.includes('"pieces"');
}

type Join = (pieces: Pieces, holder?: Value) => Value;

/** The value of a blob's text. Each member that is stored apart is a getter, which asks `join` for it. */
export function parseBlob(text: string, join: Join): Value {
  const json = JSON.parse(text) as Json;
  if (isPieces(json)) return join(json);
  if (hasPieces(text)) defer(json, join);
  return json;
}

function defer(json: Json, join: Join): void {
  if (typeof json !== "object" || json === null) return;
  for (const [key, member] of Object.entries(json)) {
    if (!isPieces(member)) defer(member, join);
    else Object.defineProperty(json, key, { get: Object.assign(() => join(member, json), { pieces: member }) });
  }
}

/** What a member is stored as, if it is stored apart. This does not read it. */
export function piecesAt(holder: object, key: Key): Pieces | undefined {
  return (Object.getOwnPropertyDescriptor(holder, key) as { get?: Getter } | undefined)?.get?.pieces;
}

/** Stands for a value, and is another for any other value. */
export function keyOf({ refs }: Pieces): string {
  return refs.join("");
}

/** Both have the same pieces there, so neither need be read. */
export function sharePieces(first: object, second: object, key: Key, secondKey = key): boolean {
  const ours = piecesAt(first, key);
  const theirs = ours && piecesAt(second, secondKey);
  return !!theirs && ours.size === theirs.size && keyOf(ours) === keyOf(theirs);
}

/** Joins values of one type, and reads none of their members. */
export function joined(type: Pieces["type"], parts: Value[]): Value {
  if (parts.length === 1) return parts[0]!;
  // Unlike `join`, this copies nothing until the text is looked into.
  if (type === "text") return (parts as string[]).reduce((text, part) => text + part, "");
  const whole: Value = type === "list" ? [] : {};
  for (const part of parts as object[]) {
    for (const key of Object.keys(part)) {
      const member = Object.getOwnPropertyDescriptor(part, key)!;
      if (!Array.isArray(whole)) Object.defineProperty(whole, key, member);
      else if ("value" in member) whole.push(member.value as Value);
      else Object.defineProperty(whole, whole.length, member);
    }
  }
  return whole;
}

/** Reads values from blobs' texts, anew each time. */
export function readerOf(textOf: (hash: Hash) => string): (hash: Hash) => Value {
  const read = (hash: Hash): Value => parseBlob(textOf(hash), ({ type, refs }) => joined(type, refs.map(read)));
  return read;
}
