/** Checks a thread file's values: each has its hash, and its lists and pieces fit together. */
import * as z from "zod";
import { MAX_VALUE_DEPTH } from "../../protocol/limits";
import { hash, jsonObject, type Hash, type ListNode, type Pieces, type Value } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { isListNode, isTagged } from "../../values/forms";
import { isPieces } from "../../values/pieces";
import type { Spool } from "./spool";

/** A level of a value is up to three of JSON: a tag, its list and a pair in that. */
const MAX_JSON_DEPTH = 4 * MAX_VALUE_DEPTH;

const listNode = z.object({ length: z.int().min(0), height: z.int().min(0), refs: z.array(hash) });
const pieces = z.object({
  type: z.enum(["text", "list", "object"]),
  size: z.number().min(0),
  height: z.int().min(0),
  refs: z.array(hash).min(1),
});
const tagged = z.object({ fields: jsonObject.optional(), label: z.string().optional() });

export function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

export function checkedText(blobs: Spool, blob: Hash): string {
  const text = blobs.text(blob);
  demand(text !== undefined, `value ${blob} is missing`);
  demand(hashOf(text) === blob, `value ${blob} was changed`);
  return text;
}

/** `size` is the least that it can be as JSON, with its pieces put back. */
interface Extent {
  depth: number;
  size: number;
}

/** All that is kept of a blob. `kind` is what a node that refers to it may expect. */
interface Checked extends Extent {
  kind: string;
  length?: number;
}

const listKind = (height: number): string => `list node ${height}`;
const piecesKind = (type: Pieces["type"], height: number): string => `${type} pieces ${height}`;

function kindOf(value: Value): string {
  if (isPieces(value)) return piecesKind(value.type, value.height);
  if (isListNode(value)) return listKind(value.height);
  if (typeof value === "string") return "text";
  return Array.isArray(value) ? "list" : value === null ? "null" : typeof value;
}

/** Each blob is checked once. As its hash is of its text, none can hold itself. */
export function valueChecker(blobs: Spool): (hash: Hash) => void {
  const checked = new Map<Hash, Checked>();

  function checkBlob(blob: Hash): Checked {
    let known = checked.get(blob);
    if (!known) {
      const value = JSON.parse(checkedText(blobs, blob)) as Value;
      known = { ...extentOf(value), kind: kindOf(value), length: isListNode(value) ? value.length : undefined };
      demand(known.depth <= MAX_JSON_DEPTH, `value ${blob} is nested too deeply`);
      checked.set(blob, known);
    }
    return known;
  }

  /** `isBare`: it has the user's keys, so its `$lg` is no tag. */
  function extentOf(value: Value, isBare = false): Extent {
    if (typeof value !== "object" || value === null)
      return { depth: 0, size: typeof value === "string" ? value.length : 1 };
    if (isPieces(value)) return extentOfPieces(value);
    if (!isBare && isListNode(value)) return extentOfList(value);
    const isTag = !isBare && isTagged(value);
    demand(!isTag || tagged.safeParse(value).success, "a value has a broken tag");
    const members = Object.entries(value) as [string, Value][];
    const { depth, size } = together(members.map(([key, member]) => extentOf(member, isTag && key === "fields")));
    return { depth: depth + 1, size };
  }

  function extentOfList(node: ListNode): Extent {
    demand(listNode.safeParse(node).success, "a list is broken");
    const members = node.refs.map(checkBlob);
    const lengthOf = ({ kind, length }: Checked): number =>
      node.height === 0 ? 1 : kind === listKind(node.height - 1) ? length! : NaN;
    demand(members.reduce((sum, member) => sum + lengthOf(member), 0) === node.length, "a list has a wrong length");
    return { depth: together(members).depth + 1, size: 1 };
  }

  /** They are no level of the value. */
  function extentOfPieces(node: Pieces): Extent {
    demand(pieces.safeParse(node).success, "a value's pieces are broken");
    const members = node.refs.map(checkBlob);
    const fits = ({ kind }: Checked): boolean =>
      node.height > 0
        ? kind === piecesKind(node.type, node.height - 1)
        : kind === node.type || (node.type === "object" && kind.startsWith("list node"));
    demand(members.every(fits), "a value's pieces do not fit together");
    const extent = together(members);
    // Readers trust it to say what they can afford to join. Python counts a surrogate pair as one.
    demand(extent.size <= 2 * node.size, "a value's pieces are larger than it says");
    return extent;
  }

  return checkBlob;
}

function together(extents: Extent[]): Extent {
  return {
    depth: extents.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
    size: extents.reduce((sum, { size }) => sum + size, 0),
  };
}
