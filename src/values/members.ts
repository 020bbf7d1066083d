/** Gives a member of a stored value a blob of its own, as a `Send`'s input needs, which may be the whole state. */
import type { Fields, Hash, Json } from "../protocol/values";
import { writeText, type BlobSink } from "./blobs";
import { isPieces, piecesAt } from "./pieces";

/** Its pieces are neither read nor written again, so the sink must have those of `holder` already. */
export function writeMember(holder: Fields, key: string, sink: BlobSink): Hash {
  const outline = outlineAt(holder, key);
  return isPieces(outline) && outline.refs.length === 1 ? outline.refs[0]! : writeText(JSON.stringify(outline), sink);
}

function outlineAt(holder: object, key: string): Json {
  const pieces = piecesAt(holder, key);
  if (pieces) return pieces;
  const member = (holder as Record<string, Json>)[key]!;
  if (typeof member !== "object" || member === null) return member;
  const members = Object.keys(member).map((inner) => [inner, outlineAt(member, inner)] as const);
  return Array.isArray(member) ? members.map(([, item]) => item) : Object.fromEntries(members);
}
