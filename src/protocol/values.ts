/** How a graph's values are written down: one JSON form that every runner writes and the host can read and edit. */
import * as z from "zod";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Data that came out of a JSON parser needs no second walk, only a check that it is there. */
export const json = z.custom<Json>((value) => value !== undefined, "a JSON value is required");
export const jsonObject = z.custom<JsonObject>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "a JSON object is required",
);

/** The first 22 characters of the base64url SHA-256 of a blob's UTF-8 text. */
export const hash = z.string();
export type Hash = string;

/** Blob texts by hash. Each text is the JSON of one `Value`. */
export const blobs = z.record(hash, z.string());
export type Blobs = Record<Hash, string>;

/** JSON stands for itself. Anything else, and an object with a `$lg` key of its own, is `Tagged`. */
export type Value = null | boolean | number | string | Value[] | Fields | Tagged | Packed | ListNode;
export interface Fields {
  [key: string]: Value;
}
export const value = z.custom<Value>((candidate) => candidate !== undefined);

/**
 * A value that JSON lacks. It is shown and edited as its `fields` if it has them, else as its `value`, and an
 * edit keeps the tag. Runners choose their own tags, but for these, which the host reads or writes:
 *
 * - `message`: a LangChain message. `fields` are as in LangGraph's SDK (`type`, `id`, `content`, `tool_calls`…).
 *   The host makes new ones with no `meta` and only some of the fields.
 * - `send`: a `Send`, with the fields `node` and `args`.
 * - `object`: a plain object that has a `$lg` key.
 * - `literal`: a number in an edit, with the text that was typed as its `value`. It is never stored.
 * - `int`, `float`: a number of Python's that JSON would change, such as `1.0`.
 * - `ndarray`, `numbers`: an array, shown as a table. `series` has the fields `index` and `values`, and `dataframe`
 *   has `index` and `columns`. A `multi-index` is a list of its levels.
 * - `undefined`: has neither `fields` nor `value`, and is left out where it is shown.
 */
export interface Tagged {
  $lg: string;
  fields?: Fields;
  value?: Value;
  /** The type's name for people, such as `Date` or `Invoice`. */
  label?: string;
  /** Of an array or a column: the type of its cells, such as `float64`. */
  cells?: string;
  /** A new process could not build this value again from what is written here. */
  lossy?: true;
  /** Of one that is `TOO_LARGE`: its size, where that was counted to the end. */
  size?: number;
  /** For the runner that wrote it. */
  meta?: Json;
}

export type PackedType = "bool" | `${"" | "u"}int${8 | 16 | 32 | 64}` | `float${32 | 64}`;

/** Nested lists of numbers as their bytes, little-endian and row by row. Cells that an edit has made too large or no numbers are plain lists. */
export interface Packed extends Tagged {
  $lg: "packed";
  type: PackedType;
  shape: number[];
  base64: string;
  /** Of a row that the host looks into: the number of its first cell. */
  first?: number;
}

/**
 * In a blob's text, it stands for a long text, a wide list or object, or a large member. Reading a blob puts that back,
 * so no `Value` has one. At height 0 `refs` are blobs of this `type`, to be joined; above, they are `Pieces` one level lower.
 */
export type Pieces = {
  $lg: "pieces";
  type: "text" | "list" | "object";
  /** About as many characters as it has in JSON. */
  size: number;
  height: number;
  refs: Hash[];
};

/**
 * A list whose items have hashes of their own, by which they are followed from step to step. Runners write one for a list
 * that is a whole channel value, write or call input, within `LONGEST_ITEMISED_LIST`, and for a list of messages at any depth.
 *
 * At height 0 `refs` are the items; above, they are `ListNode` blobs one level lower. Each level is cut from
 * the left into groups of `LIST_WIDTH`, so an append writes one new node per level.
 */
export interface ListNode {
  $lg: "list";
  length: number;
  height: number;
  refs: Hash[];
}
