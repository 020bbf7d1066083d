/** Keeps the images and files that a view got only a reference to, until it asks for one. */
import { LRUCache } from "lru-cache";
import { referenceTo, replaceBase64 } from "../../protocol/embedded";
import { UserError } from "../../protocol/errors";
import { MAX_VALUE_SIZE } from "../../protocol/limits";
import { hashOf } from "../../values/blobs";

/** By the hash of their content, so that equal data has one reference, whichever thread or call it is in. */
const referredTo = new LRUCache<string, string>({
  maxSize: 4 * MAX_VALUE_SIZE,
  sizeCalculation: ({ length }) => length,
});

export function withReferences(text: string): string {
  return replaceBase64(text, (base64) => {
    const id = hashOf(base64);
    referredTo.set(id, base64);
    return referenceTo(base64, id);
  });
}

export function embeddedData(id: string): string {
  const base64 = referredTo.get(id);
  if (base64 !== undefined) return base64;
  throw new UserError("embedded-gone", "Its data is no longer at hand. Choose the checkpoint or the input again.");
}
