/** Long work as several short transactions, so that a session which is recording in another process need not give up. */
import { setTimeout as delay } from "node:timers/promises";

const SLICE_MS = 1000;
/** A writer that waits tries again every 100 ms. */
const PAUSE_MS = 110;

interface Writer {
  write(work: () => Promise<boolean>): Promise<boolean>;
}

/** `steps` does its writing as it is iterated, and yields wherever a transaction may end. */
export async function writeInSlices(writer: Writer, steps: Iterator<unknown> | AsyncIterator<unknown>): Promise<void> {
  async function slice(): Promise<boolean> {
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) if ((await steps.next()).done) return true;
    return false;
  }
  while (!(await writer.write(slice))) await delay(PAUSE_MS);
}
