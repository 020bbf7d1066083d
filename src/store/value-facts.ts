/** What can be told of a stored value without reading its long texts. Each blob is looked at once. */
import { LRUCache } from "lru-cache";
import type { Hash, ListNode, Pieces } from "../protocol/values";
import { linksIn } from "../values/pieces";
import type { Values } from "./values";

interface Facts {
  /** About how long it is as JSON. */
  size: number;
  /** False if it surely has no lossy tag. */
  mayBeLossy: boolean;
}

const known = new LRUCache<Hash, Facts>({ max: 50_000 });

export function factsOf(values: Values, hash: Hash): Facts {
  let facts = known.get(hash);
  if (!facts) {
    const outline = values.outline(hash);
    const text = JSON.stringify(outline);
    const own = { size: text.length, mayBeLossy: text.includes('"lossy":') };
    known.set(hash, (facts = summed([own, ...linksIn(outline).map((link) => factsBelow(values, link))])));
  }
  return facts;
}

export function factsBelow(values: Values, link: Pieces | ListNode): Facts {
  if (link.$lg === "pieces" && link.type === "text") return { size: link.size, mayBeLossy: false };
  return summed(link.refs.map((ref) => factsOf(values, ref)));
}

function summed(parts: Facts[]): Facts {
  return { size: parts.reduce((sum, { size }) => sum + size, 0), mayBeLossy: parts.some((part) => part.mayBeLossy) };
}
