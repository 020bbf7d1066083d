/** An adapter that dies between a step's last task and its checkpoint leaves a step that is done but not recorded. */
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import { Store } from "../../src/store/store";
import { Thread } from "../../src/store/thread";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

/** The moment is too short to hit with a kill, so this takes a finished thread's newest checkpoints away. */
function cutShort(storage: string, dropped: number): void {
  const database = new Sqlite(join(storage, "store.sqlite"));
  for (const table of ["timeline", "executions"])
    database.exec(`DELETE FROM ${table} WHERE seq IN (SELECT seq FROM ${table} ORDER BY seq DESC LIMIT ${dropped})`);
  const { graph } = database.prepare("SELECT graph FROM threads").get() as { graph: string };
  const store = new Store(storage);
  const { id, outer } = [...new Thread(store, graph, "1").checkpoints.values()].at(-1)!;
  void store.close();
  const position = { headId: id, tip: outer ? [outer.checkpointId, id] : [id] };
  database.prepare("UPDATE threads SET position = ?").run(JSON.stringify(position));
  database.close();
}

describe.each(RUNNERS)("$name", (language) => {
  async function reopened(graph: string, dropped: number, input: Json = { log: [] }) {
    const thread = { storage: scratchFolder(), threadId: 1 };
    const first = await debug(language, graph, input, thread);
    expect(await first.go("continue")).toBe("end");
    const whole = await first.values();
    await first.close();
    cutShort(thread.storage, dropped);
    return { whole, client: await debug(language, graph, undefined, thread) };
  }

  test("the thread has not ended, and goes on from the step's results", async () => {
    const { whole, client } = await reopened("flows:line", 2);
    expect(client.bodies("stopped")).toMatchObject([{ reason: "entry", description: "Paused after b" }]);
    expect(await client.frames()).toMatchObject([{ name: "b" }]);
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual(whole);
  });

  test("a finished node does not run again", async () => {
    const { whole, client } = await reopened("traps:calledSubgraph", 1);
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual(whole);
    expect(client.printed()).toEqual([]);
  });

  test.each(["next", "stepOut"])("%s from the end of a subgraph stops before the next node", async (step) => {
    const { whole, client } = await reopened("flows:nested", 2);
    expect(client.first).toBe("entry");
    expect(await client.where(step)).toBe("step last");
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual(whole);
  });
});
