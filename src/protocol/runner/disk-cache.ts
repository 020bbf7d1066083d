/** The folder of compiled code, which the command and the Node runner share. Anything in it may be deleted at any time. */
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const CACHE = join(homedir(), ".cache", "langgraph-debugger", "compiled");
const LIFETIME_MS = 14 * 24 * 60 * 60 * 1000;

let isPruned = false;

/** A reader never sees half of it. */
export function remember(entry: string, content: string | Buffer): void {
  try {
    mkdirSync(CACHE, { recursive: true, mode: 0o700 });
    const draft = join(CACHE, randomUUID());
    writeFileSync(draft, content);
    renameSync(draft, entry);
    if (isPruned) return;
    isPruned = true;
    for (const path of readdirSync(CACHE).map((name) => join(CACHE, name))) {
      if (statSync(path).mtimeMs < Date.now() - LIFETIME_MS) rmSync(path, { recursive: true });
    }
  } catch {
    // A full or read-only disk only makes the next launch slower.
  }
}
