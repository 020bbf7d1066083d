/** The local servers behind LangGraph Studio, `langgraphjs dev` and `langgraph dev`, with the graph `longChat`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { npm } from "../../scripts/lib/shell.mjs";
import { cache } from "../../scripts/lib/tools.mjs";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { ROOT } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";

const START_LIMIT_MS = 120_000;

/** Nothing else is inherited, since with a LangSmith key Python's server would report its use. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
  LANGGRAPH_NO_VERSION_CHECK: "1",
  LANGSMITH_TRACING: "false",
};

export interface Installation {
  project: string;
  command: string[];
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** On the same LangGraph as the debugger's side. */
export function installServer({ extension }: Language): Installation {
  const project = join(cache, `studio-server-${extension}`);
  const file = `traps.${extension}`;
  mkdirSync(project, { recursive: true });
  const config = { dependencies: ["."], graphs: { chat: `./${file}:longChat` } };
  writeFileSync(join(project, "langgraph.json"), JSON.stringify(config));
  cpSync(join(FIXTURES, file), join(project, file));
  if (extension === "py") return { project, command: [pythonInterpreter("server"), "-m", "langgraph_cli"] };

  const pinned = (name: string) =>
    JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8")).version;
  const libraries = ["@langchain/langgraph", "@langchain/core", "zod"].map((name) => [name, pinned(name)]);
  const dependencies = { "@langchain/langgraph-cli": "1.7.0", ...Object.fromEntries(libraries) };
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module", dependencies }));
  const cli = join(project, "node_modules/@langchain/langgraph-cli/dist/cli/cli.mjs");
  if (!existsSync(cli)) npm(["install", "--ignore-scripts", "--no-audit", "--prefix", project]);
  return { project, command: [process.execPath, cli] };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** Resolves once the server has given the graph's drawing. */
async function startServer({ project, command: [program, ...args] }: Installation) {
  rmSync(join(project, ".langgraph_api"), { recursive: true, force: true });
  const port = await freePort();
  const child = spawn(program!, [...args, "dev", "--host", "127.0.0.1", "--port", String(port), "--no-browser"], {
    cwd: project,
    env: ENVIRONMENT,
    stdio: "ignore",
    detached: true,
  });
  const exited = once(child, "exit");
  async function call(path: string, body?: object) {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, body && post);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  async function stop() {
    process.kill(-child.pid!, "SIGKILL");
    await exited;
  }

  for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(25)) {
    try {
      await call("/assistants/chat/graph");
      return { pid: child.pid!, call, stop };
    } catch (error) {
      if (child.exitCode !== null) throw new Error(`The server in ${project} has ended.`, { cause: error });
      if (Date.now() < deadline) continue;
      await stop();
      throw error;
    }
  }
}

export async function withServer<Result>(
  installation: Installation,
  work: (server: Server) => Promise<Result>,
): Promise<Result> {
  const server = await startServer(installation);
  return work(server).finally(server.stop);
}
