/** A long thread beside a short one. */
import { test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { FRESH_TYPESCRIPT } from "../support/language";
import { attributesFor } from "../support/languages";
import { debuggedRun } from "./debugged";
import { median } from "./measure";
import { rounds, sizeOf } from "./options";
import { LONG_CHAT } from "./shapes";
import { atMost, mb, ms, table, times, whole } from "./table";

const row = table("measure", "long thread", "short thread", "ratio (target)");
const steps = sizeOf(LONG_CHAT);

async function reopen(length: number): Promise<number> {
  const storage = scratchFolder();
  await debuggedRun(FRESH_TYPESCRIPT, LONG_CHAT, length, storage);
  return median(rounds(5), async () => {
    const start = performance.now();
    const client = startDebugger();
    await client.launch(attributesFor(FRESH_TYPESCRIPT, LONG_CHAT.graph, { storage, threadId: 1 }));
    await Promise.all([
      ...["diagram", "history", "trace", "overview"].map((view) => client.request(`langgraph/${view}`)),
      client.request("langgraph/messages", { start: Math.max(0, length - 30) }),
    ]);
    const time = performance.now() - start;
    await client.close();
    return time;
  });
}

test("reopen", async () => {
  const [long, short] = [await reopen(steps), await reopen(10)];
  row(`reopen at ${whole(steps)} messages, and at 10`, ms(long), ms(short), atMost(times, long / short, 2));
});

test("growth", async () => {
  const storeAfter = async (length: number) => (await debuggedRun(FRESH_TYPESCRIPT, LONG_CHAT, length)).store;
  const [long, short] = [await storeAfter(10 * steps), await storeAfter(steps)];
  const measure = `store after ${whole(10 * steps)} steps, and after ${whole(steps)}`;
  row(measure, mb(long), mb(short), atMost(times, long / short, 12));
});
