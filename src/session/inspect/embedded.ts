/** Keeps the images and files that a view got only a reference to, until it asks for one. */
import { LRUCache } from "lru-cache";
import { bytesIn, referenceTo, replaceBase64 } from "../../protocol/embedded";
import { UserError } from "../../protocol/errors";
import { MAX_VALUE_SIZE } from "../../protocol/limits";
import type { Values } from "../../store/values";
import { hashOf } from "../../values/blobs";
import type { LongText } from "../../values/long-texts";
import { keyOf } from "../../values/pieces";

/** By the hash of their content, so that equal data has one reference, whichever thread or call it is in. */
const referredTo = new LRUCache<string, () => string>({ maxSize: 4 * MAX_VALUE_SIZE });
/** What an entry counts whose data stays in the store. */
const STORED_SIZE = 2000;

/** Of a stored text that is only the start of a data URL and base64, as far as its ends tell. The rest is not read. */
export function withStoredReference(values: Values, { start, pieces, end }: LongText): string | undefined {
  const [, lead, data] = /^(data:[^,]{0,200};base64,)?([\w+/-]+)$/.exec(start) ?? [];
  if (!data || !/^[\w+/-]*=*$/.test(end) || replaceBase64(start, () => "") === start) return undefined;
  const offset = lead?.length ?? 0;
  const id = hashOf(keyOf(pieces));
  referredTo.set(id, () => (values.join(pieces) as string).slice(offset), { size: STORED_SIZE });
  return (lead ?? "") + referenceTo(data, id, bytesIn(pieces.size - offset, end));
}

export function withReferences(text: string): string {
  return replaceBase64(text, (base64) => {
    const id = hashOf(base64);
    referredTo.set(id, () => base64, { size: base64.length });
    return referenceTo(base64, id);
  });
}

export function embeddedData(id: string): string {
  const base64 = referredTo.get(id)?.();
  if (base64 !== undefined) return base64;
  throw new UserError("embedded-gone", "Its data is no longer at hand. Choose the checkpoint or the input again.");
}
