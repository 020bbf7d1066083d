/** To LangGraph.js 0.4, a graph that a node calls with a `configurable` of its own is a separate run. */
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it } from "vitest";
import { startDebugger } from "../support/dap";
import { bareFolder, REPOSITORY } from "./scratch";

const cwd = bareFolder();

beforeAll(async () => {
  cpSync(join(REPOSITORY, "test/projects/pnpm-workspace"), cwd, { recursive: true });
  cpSync(join(REPOSITORY, "test/fixtures/runner/own_data.ts"), join(cwd, "v0.4/graph.ts"));
  const command = [
    join(REPOSITORY, "node_modules/pnpm/bin/pnpm.cjs"),
    ...["install", "--filter=on-0.4", "--frozen-lockfile", "--ignore-scripts", "--config.update-notifier=false"],
    `--store-dir=${join(homedir(), ".cache/langgraph-debugger/pnpm-store")}`,
  ];
  await promisify(execFile)(process.execPath, command, {
    cwd,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS },
  });
});

it("is stepped into, and remembers its calls without writing its checkpointer", async () => {
  const client = startDebugger();
  await client.launch({ cwd, graph: "v0.4/graph.ts:graph", input: {} });
  const first = "earlier asked first";
  expect((await client.request("langgraph/runNode", { node: "outer" })).update).toEqual({ log: [first] });
  expect(await client.where("stepIn")).toBe("step first < outer");
  expect(await client.values()).toEqual({ log: ["earlier", "asked"] });
  expect(await client.where("next")).toBe("step second < outer");
  expect(await client.where("stepIn")).toBe("step deep < second < outer");
  expect(await client.go("continue")).toBe("end");
  expect(await client.go("langgraph/send", { input: {} })).toBe("end");
  expect(await client.values()).toEqual({ log: [first, `${first} asked first`] });
  expect(client.printed()).toEqual([]);
});

it("goes on after the run, if its node has not waited for it", async () => {
  const client = startDebugger();
  const { reason } = await client.launch({ cwd, graph: "v0.4/graph.ts:forgetful", input: {}, stopOnEntry: false });
  expect(reason).toBe("end");
  await expect.poll(() => client.printed(), { timeout: 5000 }).toEqual(["ended"]);
});
