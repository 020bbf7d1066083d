/** A real runner process, spoken to at its own contract. Its host keeps no checkpoints and answers each gate when told. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type { Gate, HostParams } from "../../src/protocol/runner/host-methods";
import { runnerMethods } from "../../src/protocol/runner/methods";
import type * as Wire from "../../src/protocol/runner/methods";
import type { Blobs, Value } from "../../src/protocol/values";
import { writeBlob } from "../../src/values/blobs";
import { mapValues } from "../../src/values/forms";
import { ROOT, scratchFolder } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";

export const SETTINGS: Wire.RunSettings = { threadId: "t", streamTokens: false };

/** With these, a run asks at every gate. */
export const HELD = { holds: { everywhere: true, namespaces: [], nodes: [], keys: [], timeouts: [] }, resumes: [] };

export interface Runner {
  fromRunner: Socket;
  /** The runner's notifications and questions, in order. */
  heard: { method: string; params: unknown }[];
  /** A gate is answered when this has settled. */
  atGate(gate: Gate): unknown;
  load(exportName?: string): Promise<Wire.RunnerResult<"load">>;
  request<Method extends Wire.RunnerMethod>(
    method: Method,
    params: Wire.RunnerParams<Method>,
  ): Promise<Wire.RunnerResult<Method>>;
}

export function fixture(language: Language, name: string): string {
  return join(FIXTURES, "runner", `${name}.${language.extension}`);
}

export async function startRunner(language: Language, file: string): Promise<Runner> {
  const address = process.platform === "win32" ? `\\\\.\\pipe\\${randomUUID()}` : join(scratchFolder(), "pipe");
  const servers = ["in", "out"].map((end) => createServer().listen(`${address}-${end}`));
  const script = join(ROOT, "dist/runner", language.extension === "py" ? "python/main.py" : "node.js");
  const { runtimeExecutable = process.execPath, runtimeArgs = [] } = language.launch;
  const child = spawn(runtimeExecutable, [...runtimeArgs, script, address, String(process.pid)], {
    cwd: dirname(file),
    stdio: ["ignore", "ignore", "inherit"],
    detached: process.platform !== "win32",
  });
  const exited = once(child, "exit");
  const accepted = servers.map(async (server) => ((await once(server, "connection")) as [Socket])[0]);
  const [toRunner, fromRunner] = (await Promise.all(accepted)) as [Socket, Socket];
  for (const server of servers) server.close();
  onTestFinished(async () => {
    toRunner.end();
    await exited;
  });

  const connection = createMessageConnection(new StreamMessageReader(fromRunner), new StreamMessageWriter(toRunner));
  const runner: Runner = {
    fromRunner,
    heard: [],
    atGate: () => {},
    load: (exportName) => runner.request("load", { file, exportName, importPaths: [] }),
    request: async (method, params) =>
      runnerMethods[method].result.parse(await connection.sendRequest(method, params)) as never,
  };
  connection.onNotification((method, params) => void runner.heard.push({ method, params }));
  connection.onRequest(async (method, params) => {
    runner.heard.push({ method, params });
    if (method !== "gate") return { blobs: {} };
    await runner.atGate((params as HostParams<"gate">).gate);
    return { untimed: [] };
  });
  connection.listen();
  return runner;
}

/** The parameters of `runNode` and `route`. */
export function callAt(path: string, values: Record<string, Value>): Wire.RunnerParams<"route"> {
  const blobs: Blobs = {};
  const state = mapValues(values, (value) => writeBlob(value, (hash, text) => (blobs[hash] = text)));
  return { runId: -1, path: path.split("/"), state, blobs, settings: SETTINGS };
}
