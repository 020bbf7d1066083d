/** LangGraph's own local servers, `langgraphjs dev` and `langgraph dev`, on loopback. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NODE_SERVER_CLI, nodeServerPackages } from "../../scripts/lib/node-server.mjs";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { mapValues } from "../../src/values/forms";

const START_LIMIT_MS = 120_000;

/** Nothing else is inherited, since with a LangSmith key Python's server would report its use. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
  LANGGRAPH_NO_VERSION_CHECK: "1",
  LANGSMITH_TRACING: "false",
};

export type Server = Awaited<ReturnType<typeof startServer>>;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** `graphs` has export names by graph id. Resolves once the server has given the first one's drawing. */
export async function startServer(file: string, graphs: Record<string, string>) {
  const project = mkdtempSync(join(tmpdir(), "lgd-server-"));
  const name = basename(file);
  cpSync(file, join(project, name));
  const config = { dependencies: ["."], graphs: mapValues(graphs, (exported) => `./${name}:${exported}`) };
  writeFileSync(join(project, "langgraph.json"), JSON.stringify(config));
  const isPython = name.endsWith(".py");
  if (!isPython) {
    writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
    symlinkSync(nodeServerPackages(), join(project, "node_modules"), "junction");
  }
  const [program, ...args] = isPython
    ? [pythonInterpreter("server"), "-m", "langgraph_cli", "dev", "--no-reload"]
    : [process.execPath, join(project, "node_modules", NODE_SERVER_CLI), "dev"];
  const port = await freePort();
  const child = spawn(program!, [...args, "--host", "127.0.0.1", "--port", String(port), "--no-browser"], {
    cwd: project,
    env: ENVIRONMENT,
    stdio: "ignore",
    detached: true,
  });
  const address = `http://127.0.0.1:${port}`;
  const exited = once(child, "exit");
  async function call(path: string, body?: object) {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(address + path, body && post);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  async function stop() {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, "SIGKILL");
    await exited;
    rmSync(project, { recursive: true, force: true, maxRetries: 5 });
  }

  for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(25)) {
    try {
      await call(`/assistants/${Object.keys(graphs)[0]}/graph`);
      return { pid: child.pid!, address, call, stop };
    } catch (error) {
      if (child.exitCode !== null) throw new Error(`The server in ${project} has ended.`, { cause: error });
      if (Date.now() < deadline) continue;
      await stop();
      throw error;
    }
  }
}
