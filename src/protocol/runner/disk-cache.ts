/** The folder of compiled code, which the command and the Node runner share. Anything in it may be deleted at any time. */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const LIFETIME_MS = 14 * 24 * 60 * 60 * 1000;
const DIGEST_BYTES = 32;

let isPruned = false;

const digestOf = (content: Buffer): Buffer => createHash("sha256").update(content).digest();

/** Nothing on a full or read-only disk, which only makes the next launch slower. */
function inCache<Result>(work: (folder: string) => Result): Result | undefined {
  try {
    const folder = join(homedir(), ".cache", "langgraph-debugger", "compiled");
    // With no home folder it would be in the project, which could then supply the code.
    if (!isAbsolute(folder)) return undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return work(folder);
  } catch {
    return undefined;
  }
}

export function cacheFolder(): string | undefined {
  return inCache((folder) => folder);
}

/** Nothing for an entry that is damaged, as V8 would run it all the same. */
export function recall(name: string): Buffer | undefined {
  return inCache((folder) => {
    const entry = readFileSync(join(folder, name));
    const content = entry.subarray(DIGEST_BYTES);
    return digestOf(content).equals(entry.subarray(0, DIGEST_BYTES)) ? content : undefined;
  });
}

/** A reader never sees half of it. */
export function remember(name: string, content: Buffer): void {
  inCache((folder) => {
    const draft = join(folder, randomUUID());
    writeFileSync(draft, Buffer.concat([digestOf(content), content]));
    renameSync(draft, join(folder, name));
    if (isPruned) return;
    isPruned = true;
    for (const path of readdirSync(folder).map((each) => join(folder, each))) {
      if (statSync(path).mtimeMs < Date.now() - LIFETIME_MS) rmSync(path, { recursive: true });
    }
  });
}
