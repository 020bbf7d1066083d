/** Writes values as content-addressed blobs, and lists as trees of them. */
import * as crypto from "node:crypto";
import { LIST_WIDTH, LONGEST_ITEMISED_LIST, NUMBER_GROUP_WIDTH } from "../protocol/limits";
import type { Hash, ListNode, Value } from "../protocol/values";
import { Splitter } from "./splitter";

export type BlobSink = (hash: Hash, text: string) => void;

export const HASH_LENGTH = 22;

/** The call in one go is twice as quick for a short text, and came with Node 20.12. */
const sha256 = (crypto as Partial<typeof crypto>).hash
  ? (text: string) => crypto.hash("sha256", text, "base64url")
  : (text: string) => crypto.createHash("sha256").update(text).digest("base64url");

export function hashOf(text: string): Hash {
  return sha256(text).slice(0, HASH_LENGTH);
}

export function writeText(text: string, sink: BlobSink): Hash {
  const hash = hashOf(text);
  sink(hash, text);
  return hash;
}

/** Its pieces go to the sink before it. */
export function writeBlob(value: Value, sink: BlobSink): Hash {
  return new Splitter((text) => writeText(text, sink)).write(value);
}

/** Whether a list that is a whole value is written as a `ListNode`. */
export function isListed(items: readonly unknown[]): boolean {
  const [first] = items;
  if (typeof first === "number") return items.length <= 2 * NUMBER_GROUP_WIDTH;
  if (items.length <= LONGEST_ITEMISED_LIST) return true;
  return (
    typeof first === "object" && first !== null && ("content" in first || ("$lg" in first && first.$lg === "message"))
  );
}

/** List nodes that a sink already has, by their first ref. A list that grows then hashes only its last ones again. */
export type WrittenNodes = Map<Hash, { refs: Hash[]; hash: Hash }>;

/** The root of the list's tree. The nodes below it go to the sink. */
export function writeList(items: Hash[], sink: BlobSink, written: WrittenNodes = new Map()): ListNode {
  let refs = items;
  let height = 0;
  for (let span = LIST_WIDTH; refs.length > LIST_WIDTH; span *= LIST_WIDTH, height++) {
    const level: Hash[] = [];
    for (let group = 0; group * LIST_WIDTH < refs.length; group++) {
      const start = group * LIST_WIDTH;
      const count = Math.min(LIST_WIDTH, refs.length - start);
      let node = written.get(refs[start]!);
      let same = 0;
      while (same < count && node?.refs[same] === refs[start + same]) same++;
      if (node?.refs.length !== count || same < count) {
        const length = Math.min(span, items.length - group * span);
        const members = refs.slice(start, start + count);
        node = { refs: members, hash: writeBlob({ $lg: "list", length, height, refs: members }, sink) };
        written.set(members[0]!, node);
      }
      level.push(node.hash);
    }
    refs = level;
  }
  return { $lg: "list", length: items.length, height, refs };
}

export function listItems(list: ListNode, read: (hash: Hash) => Value): Hash[] {
  if (list.height === 0) return list.refs;
  const items: Hash[] = [];
  for (const ref of list.refs) for (const item of listItems(read(ref) as ListNode, read)) items.push(item);
  return items;
}
