/** Nodes that spin, exit, flood their output, outstay a Stop, quote a key or fail during a stop. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder, type Debugger } from "../support/dap";
import { debug, FRESH_LANGUAGES, LANGUAGES } from "../support/languages";
import { expectEnded, processesOf } from "./processes";

/** Stop allows two seconds. The rest is for a busy machine. */
const STOP_MS = 6000;

async function startActing(client: Debugger, does: string): Promise<void> {
  await client.request("langgraph/send", { input: { does } });
  await client.until(() => client.printed().includes(`acting ${does}`));
}

describe.each(FRESH_LANGUAGES)("$name", (language) => {
  test("a node that spins can be read beside, Stop ends it and one that lingers, and neither writes", async () => {
    const storage = scratchFolder();
    for (const does of ["spin", "linger"]) {
      const client = await debug(language, "faults:misbehaves", undefined, { storage, threadId: does });
      await startActing(client, does);
      const asked = performance.now();
      const [{ tasks }] = await Promise.all([client.state(), client.close()]);
      expect(tasks).toMatchObject([{ name: "act", status: "running" }]);
      expect(performance.now() - asked).toBeLessThan(STOP_MS);
      await expectEnded(processesOf(client));
    }

    const client = await debug(language, "faults:misbehaves", undefined, { storage });
    for (const threadId of ["spin", "linger"]) {
      const { next, values } = await client.request("langgraph/state", { threadId });
      expect({ next, values }).toEqual({ next: ["act"], values: { does: threadId, log: [] } });
    }

    // With its adapter gone, nobody is left to end it but itself.
    await startActing(client, "spin");
    client.process.kill("SIGKILL");
    await expectEnded(processesOf(client));
  });

  test("after a node that exits the thread goes on, and a flood of output is cut short", async () => {
    const client = await debug(language, "faults:misbehaves", { does: "exit", size: 30_000 }, { stopOnEntry: false });
    expect(await client.state()).toMatchObject({
      next: ["act"],
      error: { message: expect.stringMatching(/exited with code 3/) },
    });
    await expectEnded(processesOf(client));

    await client.go("langgraph/edit", { values: { does: "flood" } });
    const started = performance.now();
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).result).toBe("done");
    expect(client.output("console")).toContain("more than 1 MB a second");
    expect(client.output("stdout").length / 1e6).toBeLessThan((performance.now() - started) / 1000 + 2);
  });
});

describe.each(LANGUAGES)("$name", (language) => {
  test("a key from an env file reaches neither the store nor the client", async () => {
    const key = "sk-not-a-real-key-0123456789";
    const [envFile, storage] = [join(scratchFolder(), ".env"), scratchFolder()];
    writeFileSync(envFile, `API_KEY=${key}\n`);
    const client = await debug(language, "faults:misbehaves", undefined, { envFile, storage });
    const seen: object[] = [];
    for (const does of ["client", "leak", "crash"]) {
      expect(await client.newThread({ does }, false)).toBe(does === "client" ? "end" : "exception");
      seen.push(await client.state(), await client.request("langgraph/changes"));
    }
    await client.close();

    expect(client.output("stderr")).toContain("refused ${API_KEY}");
    expect(JSON.stringify([seen, client.events])).not.toContain(key);
    for (const file of readdirSync(storage, { withFileTypes: true }).filter((entry) => entry.isFile())) {
      expect(readFileSync(join(storage, file.name)).includes(key), file.name).toBe(false);
    }
  });
});

test("a task that fails during a stop in another is reported when the user goes on", async () => {
  const signal = join(scratchFolder(), "signal");
  const client = await debug(LANGUAGES[0]!, "late-failure:graph", { signal });
  expect(await client.where("stepIn")).toBe("step inside < beside");
  writeFileSync(signal, "");
  await client.until(() => client.bodies("langgraph/task").some(({ status }) => status === "failed"));
  // The runner answers in order, so the run's end has arrived by then.
  await client.request("evaluate", { expression: "1" });
  expect(await client.request("langgraph/status")).toMatchObject({ reason: "step" });
  expect(await client.go("continue")).toBe("exception");
  expect((await client.state()).error).toMatchObject({ message: "late" });
  expect(client.bodies("langgraph/task").filter(({ status }) => status === "failed")).toHaveLength(1);
});
