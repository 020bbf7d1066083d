/** Reads and writes a thread file in parts, since it may be longer than any text can be. */
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../protocol/errors";
import { threadErrors } from "./errors";

const CHUNK_BYTES = 64 * 1024;

/** Each chunk is overwritten by the next. */
export function* chunksOf(file: string): Generator<Uint8Array> {
  const buffer = Buffer.alloc(CHUNK_BYTES);
  let handle: number | undefined;
  try {
    handle = fs.openSync(file, "r");
    for (let length; (length = fs.readSync(handle, buffer)) > 0;) yield buffer.subarray(0, length);
  } catch (error) {
    throw threadErrors.unreadable(file, messageOf(error));
  } finally {
    if (handle !== undefined) fs.closeSync(handle);
  }
}

/** The file is written whole, or stays as it was. */
export async function writeWhole(file: string, parts: Iterable<string>, signal?: AbortSignal): Promise<void> {
  let draft: string | undefined;
  try {
    const old = fs.statSync(file, { throwIfNoEntry: false });
    // A pipe cannot be replaced.
    if (old && !old.isFile()) return await pipeline(parts, fs.createWriteStream(file), { signal });
    if (old) fs.accessSync(file, fs.constants.W_OK);
    const target = old ? fs.realpathSync(file) : file;
    draft = join(dirname(target), `.export-${randomBytes(6).toString("hex")}.tmp`);
    const fd = fs.openSync(draft, "wx", old?.mode);
    await pipeline(parts, fs.createWriteStream(draft, { fd, flush: true }), { signal });
    fs.renameSync(draft, target);
  } catch (error) {
    if (draft) fs.rmSync(draft, { force: true, maxRetries: 3 });
    if (signal?.aborted) throw threadErrors.stopped(file);
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw threadErrors.unwritable(file, error.message.replace(/, \w+ '.*$/, ""));
  }
}
