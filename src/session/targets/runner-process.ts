/** A runner as a child process, with its private pipes. */
import { execFile, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { join } from "node:path";
import spawn from "cross-spawn";
import { lastOutput, nameOf } from "../../project/programs";
import type { Project } from "../../project/resolve";
import { unfitRuntime } from "../../project/runtime-version";
import { messageOf, type UserError } from "../../protocol/errors";
import { treeKill } from "../../protocol/runner/process-tree";
import { targetErrors } from "./errors";
import type { Link, OwnedRunner, Pipes } from "./link";
import { listenForRunners } from "./pipes";

/** Runners lie beside the bundle that this file is built into. */
export const RUNNERS = join(__dirname, "runner");
const ERROR_OUTPUT_KEPT = 2000;

export const processLink: Link = (project, output) => new RunnerProcess(project, output);

class RunnerProcess implements OwnedRunner {
  readonly pipes: Promise<Pipes>;
  readonly ended: Promise<UserError>;
  private readonly child: ChildProcess;
  private readonly sockets: Socket[] = [];
  private errorOutput = "";
  private pipeFailure?: UserError;
  private isStopping = false;
  private hasEnded = false;

  constructor(...[project, output]: Parameters<Link>) {
    const { address, servers, stop: stopListening } = listenForRunners((socket) => this.adopt(socket));
    this.pipes = new Promise((resolve) => {
      Promise.all(servers.map(async (server) => ((await once(server, "connection")) as [Socket])[0])).then(
        ([toRunner, fromRunner]) => {
          stopListening();
          resolve({ toRunner: toRunner!, fromRunner: fromRunner! });
        },
        (error: unknown) => {
          this.pipeFailure = targetErrors.noPipes(messageOf(error));
          this.kill();
        },
      );
    });

    try {
      this.child = spawnRunner(project, address);
    } catch (error) {
      stopListening();
      throw spawnFailure(project, error);
    }
    for (const stream of ["stdout", "stderr"] as const) {
      this.child[stream]?.setEncoding("utf8").on("data", (text: string) => {
        if (stream === "stderr") this.errorOutput = (this.errorOutput + text).slice(-ERROR_OUTPUT_KEPT);
        output(stream, text);
      });
    }
    this.ended = this.watchExit(project).finally(stopListening);
  }

  /** Closing the pipes asks the runner to end. */
  async stop(graceMs: number): Promise<void> {
    this.isStopping = true;
    for (const socket of this.sockets) socket.end();
    const timer = setTimeout(() => this.kill(), this.sockets.length > 0 ? graceMs : 0);
    await this.ended;
    clearTimeout(timer);
  }

  /** With the processes that the graph started. */
  kill(): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined || this.hasEnded) return;
    if (process.platform === "win32") {
      if (exitCode === null) execFile(...treeKill(pid), { windowsHide: true }, () => this.child.kill());
      return;
    }
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // The whole group has already ended.
    }
  }

  private adopt(socket: Socket): void {
    this.sockets.push(socket);
    socket.on("error", () => this.kill());
  }

  private async watchExit(project: Project): Promise<UserError> {
    const closed = new Promise((resolve) => this.child.once("close", resolve));
    try {
      const [code, signal] = (await once(this.child, "exit")) as [number | null, string | null];
      this.kill();
      this.hasEnded = true;
      await lastOutput(closed);
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      const output = this.errorOutput.trim();
      if (this.sockets.length > 0) return targetErrors.ended(how, output);
      const cause = this.pipeFailure ?? (this.isStopping ? undefined : await unfitRuntime(project));
      return cause ?? targetErrors.neverConnected(nameOf(project.runtime), how, output);
    } catch (error) {
      return spawnFailure(project, error);
    }
  }
}

function spawnRunner({ runtime, cwd, env }: Project, address: string): ChildProcess {
  return spawn(runtime.executable, [...runtime.args, join(RUNNERS, runtime.script), address, String(process.pid)], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    // Its own process group, which can be ended whole. On Windows that would open a console.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
}

function spawnFailure({ runtime, env }: Project, error: unknown): UserError {
  if ((error as NodeJS.ErrnoException).code !== "E2BIG")
    return targetErrors.cannotStart(nameOf(runtime), messageOf(error));
  const lengths = Object.entries(env).map(([name, value = ""]) => [name, value.length] as const);
  const [name, length] = lengths.sort((a, b) => b[1] - a[1])[0] ?? ["", 0];
  return targetErrors.environmentTooLarge(runtime.executable, name, length);
}
