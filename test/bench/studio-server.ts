/** The local server behind LangGraph Studio, on loopback, with the benchmark's graph. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { npm } from "../../scripts/lib/shell.mjs";
import { cache } from "../../scripts/lib/tools.mjs";
import { ROOT } from "../support/dap";
import { FIXTURES } from "../support/languages";

const PROJECT = join(cache, "studio-server");
const CLI = join(PROJECT, "node_modules/@langchain/langgraph-cli/dist/cli/cli.mjs");
const START_LIMIT_MS = 120_000;

/** On the same LangGraph as the debugger's side. */
export function installServer() {
  const pinned = (name: string) =>
    JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8")).version;
  const libraries = ["@langchain/langgraph", "@langchain/core", "zod"].map((name) => [name, pinned(name)]);
  const dependencies = { "@langchain/langgraph-cli": "1.7.0", ...Object.fromEntries(libraries) };
  mkdirSync(PROJECT, { recursive: true });
  writeFileSync(join(PROJECT, "package.json"), JSON.stringify({ type: "module", dependencies }));
  writeFileSync(join(PROJECT, "langgraph.json"), JSON.stringify({ graphs: { chat: "./traps.ts:longChat" } }));
  cpSync(join(FIXTURES, "traps.ts"), join(PROJECT, "traps.ts"));
  if (!existsSync(CLI)) npm(["install", "--ignore-scripts", "--prefix", PROJECT]);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** Resolves once the server has given the graph's drawing. */
export async function startServer() {
  rmSync(join(PROJECT, ".langgraph_api"), { recursive: true, force: true });
  const port = await freePort();
  const child = spawn(process.execPath, [CLI, "dev", "--host", "127.0.0.1", "--port", String(port), "--no-browser"], {
    cwd: PROJECT,
    env: { ...process.env, LANGGRAPH_CLI_NO_ANALYTICS: "1", LANGSMITH_TRACING: "false" },
    stdio: "ignore",
    detached: true,
  });
  async function call(path: string, body?: object) {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, body && post);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  async function stop() {
    const exited = once(child, "exit");
    process.kill(-child.pid!, "SIGKILL");
    await exited;
  }

  for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(25)) {
    try {
      await call("/assistants/chat/graph");
      return { pid: child.pid!, call, stop };
    } catch (error) {
      if (Date.now() < deadline) continue;
      await stop();
      throw error;
    }
  }
}
