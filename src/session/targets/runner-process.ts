/** A runner's process and its private pipes. */
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import {
  createMessageConnection,
  ResponseError,
  StreamMessageReader,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import * as z from "zod";
import type { Project } from "../../project/resolve";
import { messageOf, UserError } from "../../protocol/errors";
import { sourceLocation } from "../../protocol/graph";
import { PipeWriter } from "../../protocol/runner/pipe-writer";
import { hostMethods, report, runnerMethods } from "../../protocol/runner/methods";
import type * as Wire from "../../protocol/runner/methods";
import { sessionErrors } from "../errors";
import { Redaction } from "./redaction";

export type OutputStream = "stdout" | "stderr";

export type RunnerListener = {
  [Method in Wire.HostMethod]: (params: Wire.HostParams<Method>) => Promise<Wire.HostResult<Method>>;
} & {
  report(report: Wire.Report): void;
  output(stream: OutputStream, text: string): void;
};

/** Runners lie beside the bundle that this file is built into. */
const RUNNERS = join(__dirname, "runner");
const ERROR_OUTPUT_KEPT = 2000;
/** A process's last output can arrive after its exit. Its own children may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;
/** The JSON-RPC library takes a few turns of the event loop over each message. */
const QUIET_TURNS = 10;

export class RunnerProcess {
  /** Why it takes no more requests. */
  failure?: UserError;
  private readonly child: ChildProcess;
  private readonly connection: Promise<MessageConnection>;
  private readonly sockets: Socket[] = [];
  private readonly waiting = new Set<(error: UserError) => void>();
  private readonly ended: Promise<void>;
  readonly redaction: Redaction;
  private errorOutput = "";
  private quietTurns = 0;

  constructor({ runtime, cwd, env, redact }: Project, listener: RunnerListener) {
    this.redaction = new Redaction(redact);
    const folder = process.platform === "win32" ? undefined : mkdtempSync(join(tmpdir(), "lgd-"));
    const address = folder ? join(folder, "pipe") : `\\\\.\\pipe\\langgraph-debugger-${randomUUID()}`;
    const servers = ["in", "out"].map((end) =>
      createServer((socket) => this.adopt(socket)).listen(`${address}-${end}`),
    );
    const stopListening = (): void => {
      for (const server of servers) server.close();
      if (folder) rmSync(folder, { recursive: true, force: true });
    };
    const accepted = servers.map(async (server) => ((await once(server, "connection")) as [Socket])[0]);
    this.connection = Promise.all(accepted).then(([toRunner, fromRunner]) => {
      stopListening();
      return this.connect(toRunner!, fromRunner!, listener);
    });

    const script = join(RUNNERS, runtime.script);
    this.child = spawn(runtime.executable, [...runtime.args, script, address, String(process.pid)], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      // Its own process group, which can be ended whole. On Windows that would open a console.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    for (const stream of ["stdout", "stderr"] as const) {
      this.child[stream]!.setEncoding("utf8").on("data", (text: string) => {
        if (stream === "stderr") this.errorOutput = (this.errorOutput + text).slice(-ERROR_OUTPUT_KEPT);
        // Crashes and libraries' logs come on standard error.
        listener.output(stream, stream === "stderr" ? redact(text) : text);
      });
    }
    this.ended = this.watchExit(runtime.executable).finally(stopListening);
  }

  request<Method extends Wire.RunnerMethod>(
    method: Method,
    params: Wire.RunnerParams<Method>,
  ): Promise<Wire.RunnerResult<Method>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.add(reject);
      this.connection
        .then((connection) => connection.sendRequest(method, params))
        .then((result) => resolve(this.checked(runnerMethods[method].result, result) as Wire.RunnerResult<Method>))
        .then(
          () => this.waiting.delete(reject),
          (error: unknown) => {
            // The codes below zero are the library's own, for a broken pipe: the process's end will say why.
            if (!(error instanceof ResponseError) || error.code < 0) return this.kill();
            this.waiting.delete(reject);
            reject(
              new UserError("graph", this.redaction.text(error.message), sourceLocation.safeParse(error.data).data),
            );
          },
        );
    });
  }

  /** Closes the pipes, which asks the runner to end, and after `graceMs` ends it. */
  async stop(graceMs: number): Promise<void> {
    for (const socket of this.sockets) socket.end();
    const timer = setTimeout(() => this.kill(), this.sockets.length > 0 ? graceMs : 0);
    await this.ended;
    clearTimeout(timer);
  }

  private adopt(socket: Socket): void {
    this.sockets.push(socket);
    socket.on("error", () => this.kill());
  }

  private connect(toRunner: Socket, fromRunner: Socket, listener: RunnerListener): MessageConnection {
    const reader = new StreamMessageReader(fromRunner);
    const connection = createMessageConnection(reader, new PipeWriter(toRunner));
    reader.onError((error) => {
      if (!("syscall" in error)) this.fail(sessionErrors.runnerProtocol(error.message));
    });
    connection.onNotification("report", (params: unknown) =>
      listener.report(this.redaction.report(this.checked(report, params))),
    );
    for (const method of Object.keys(hostMethods) as Wire.HostMethod[]) {
      const handler = listener[method] as (params: unknown) => Promise<unknown>;
      connection.onRequest(method, (params: unknown) => handler(this.checked(hostMethods[method].params, params)));
    }
    connection.listen();
    return connection;
  }

  private checked<Schema extends z.ZodType>(schema: Schema, message: unknown): z.infer<Schema> {
    this.quietTurns = 0;
    const result = schema.safeParse(message);
    if (result.success) return result.data;
    const error = sessionErrors.runnerProtocol(z.prettifyError(result.error).replace(/\s+/g, " "));
    this.fail(error);
    throw error;
  }

  private async watchExit(executable: string): Promise<void> {
    const closed = new Promise((resolve) => this.child.once("close", resolve));
    try {
      const [code, signal] = (await once(this.child, "exit")) as [number | null, string | null];
      this.kill();
      await Promise.race([closed, delay(LAST_OUTPUT_MS)]);
      // The steps that it reported before its end still count.
      for (this.quietTurns = 0; this.quietTurns < QUIET_TURNS; this.quietTurns++) await nextTurn();
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      this.fail(sessionErrors.runnerEnded(how, this.redaction.text(this.errorOutput.trim())));
    } catch (error) {
      this.fail(sessionErrors.runtimeMissing(executable, messageOf(error)));
    }
  }

  private fail(error: UserError): void {
    if (this.failure) return;
    this.kill();
    this.failure = error;
    for (const reject of this.waiting) reject(error);
    for (const socket of this.sockets) socket.destroy();
  }

  /** With the processes that the graph started. */
  private kill(): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined || this.failure) return;
    if (process.platform === "win32") {
      if (exitCode === null) execFile("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {});
      return;
    }
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // The whole group has already ended.
    }
  }
}
