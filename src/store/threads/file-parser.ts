/** Reads a thread file's JSON as it comes, however it is laid out. The blobs go to a spool, and all else is kept. */
import { none } from "stream-chain/core";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser } from "stream-json/core/parser.js";
import { UserError } from "../../protocol/errors";
import type { Spool } from "./spool";

export interface Parsed {
  /** As far as it could be read. Its `thread.blobs` lacks those in the spool. */
  document: unknown;
  isWhole: boolean;
  /** Its first chunk. */
  start: string;
}

export function parseJson(chunks: Iterable<Uint8Array>, spool: Spool): Parsed {
  const tokenize = jsonParser({ streamValues: false });
  const assembler = new Assembler<unknown>();
  const isInBlobs = (): boolean => assembler.depth === 3 && assembler.path.join() === "thread,blobs";

  /** `none` ends the text, which the types do not know. */
  function read(text: string | typeof none): void {
    const tokens = tokenize(text as string);
    for (const token of tokens === none ? [] : tokens.values) {
      if (token.name === "stringValue" && assembler.key !== null && isInBlobs()) spool.add(assembler.key, token.value);
      else assembler.consume(token);
    }
  }

  let start = "";
  try {
    for (const text of decoded(chunks)) {
      start ||= text;
      read(text);
    }
    read(none);
    return { document: assembler.current, isWhole: true, start };
  } catch (error) {
    if (error instanceof UserError) throw error;
    return { document: assembler.dropToLevel(1).current, isWhole: false, start };
  }
}

/** Windows PowerShell writes UTF-16. The decoder drops the mark that says so, and that of UTF-8. */
export function* decoded(chunks: Iterable<Uint8Array>): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (const chunk of chunks) {
    decoder ??= new TextDecoder(chunk[0] === 0xff ? "utf-16le" : "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? "";
}
