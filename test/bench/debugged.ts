/** A run of a shape in the debugger, through DAP. Loading is left out. */
import { expect } from "vitest";
import { scratchFolder } from "../support/dap";
import type { Debugger } from "../support/dap";
import { debug, type Language } from "../support/languages";
import { storeSize, timed } from "./measure";
import { descendantsOf, watch, type Use } from "./processes";
import { recursionLimitFor, type Shape } from "./shapes";

export interface DebuggedRun {
  time: number;
  adapter: Use;
  runner: Use;
  /** In MB, once the adapter has ended. */
  store: number;
}

export async function debuggedRun(
  language: Language<Debugger>,
  shape: Shape,
  size: number,
  storage = scratchFolder(),
): Promise<DebuggedRun> {
  const { input, env, close } = await shape.prepare(size);
  try {
    const recursionLimit = recursionLimitFor(size);
    const client = await debug(language, shape.graph, undefined, { storage, threadId: 1, env, recursionLimit });
    const pid = client.process.pid!;
    const [adapter, runner] = [watch([pid]), watch(descendantsOf(pid))];
    const time = await timed(async () => {
      expect(await client.go("langgraph/send", { input }), client.output()).toBe("end");
    });
    const used = { adapter: adapter(), runner: runner() };
    expect((await client.history()).length).toBeGreaterThanOrEqual(size);
    await client.close();
    return { time, ...used, store: storeSize(storage) };
  } finally {
    await close?.();
  }
}
