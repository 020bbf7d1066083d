/** An application's command as a child process, with our hooks in its environment. */
import { execFile, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { getVariable, setVariable } from "../../project/environment";
import { lastOutput } from "../../project/programs";
import { messageOf } from "../../protocol/errors";
import { ADDRESS_VARIABLE, HOLDS_VARIABLE } from "../../protocol/limits";
import { treeKill } from "../../protocol/runner/process-tree";
import type { OutputStream } from "../targets/link";
import { RUNNERS } from "../targets/runner-process";
import { applicationErrors } from "./errors";

const STOP_GRACE_MS = 2000;
const STOP_POLL_MS = 20;

export interface Exit {
  /** As a shell gives it, also after a signal. */
  code: number;
  signal?: NodeJS.Signals;
}

export interface CommandLine {
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Without it, the command has our own standard streams and process group. */
  output?(stream: OutputStream, text: string): void;
}

/** The user's own options and paths stay, behind ours. */
export function withHooks(given: NodeJS.ProcessEnv, address: string, mayHold: boolean): NodeJS.ProcessEnv {
  const env = { ...given };
  const prepend = (name: string, own: string, separator: string): void =>
    setVariable(env, name, [own, getVariable(env, name)].filter(Boolean).join(separator));
  // Inside quotes, Node takes a backslash for an escape.
  prepend("NODE_OPTIONS", `--require "${join(RUNNERS, "bootloader.js").replaceAll("\\", "/")}"`, " ");
  prepend("PYTHONPATH", join(RUNNERS, "python", "site"), delimiter);
  setVariable(env, ADDRESS_VARIABLE, address);
  setVariable(env, HOLDS_VARIABLE, mayHold ? "1" : null);
  return env;
}

export class Command {
  readonly exited: Promise<Exit>;
  private hasExited = false;

  static async start({ words: [program = "", ...args], cwd, env, output }: CommandLine): Promise<Command> {
    try {
      const child = spawn(program, args, {
        cwd,
        env,
        ...(output
          ? { stdio: ["ignore", "pipe", "pipe"], detached: process.platform !== "win32", windowsHide: true }
          : { stdio: "inherit" }),
      });
      for (const stream of ["stdout", "stderr"] as const)
        child[stream]?.setEncoding("utf8").on("data", (text: string) => output!(stream, text));
      await once(child, "spawn");
      if (output && process.platform !== "win32") keepDrained(child);
      return new Command(child, program);
    } catch (error) {
      throw startFailure(program, error);
    }
  }

  private constructor(
    private readonly child: ChildProcess,
    program: string,
  ) {
    const closed = new Promise((resolve) => child.once("close", resolve));
    this.exited = once(child, "exit").then(
      async ([code, signal]) => {
        this.hasExited = true;
        await lastOutput(closed);
        return signal ? { code: 128 + constants.signals[signal as NodeJS.Signals], signal } : { code };
      },
      // On Windows it is the shell that finds no such program, once it has started.
      (error: unknown) => Promise.reject(startFailure(program, error)),
    );
  }

  signal(name: NodeJS.Signals): void {
    this.child.kill(name);
  }

  /** With the processes that it has started. `hasLeftSome`: one of those has outlived it. */
  async stop(hasLeftSome: boolean): Promise<void> {
    const exited = this.exited.catch(() => {});
    if (process.platform === "win32") {
      if (!this.hasExited) execFile(...treeKill(this.child.pid!), { windowsHide: true }, () => this.child.kill());
    } else if (!this.hasExited || hasLeftSome) {
      this.signalGroup("SIGTERM");
      // A watcher or npm may end at once, while the server below it is still closing its connections.
      for (const since = Date.now(); this.signalGroup(0) && Date.now() - since < STOP_GRACE_MS;)
        await sleep(STOP_POLL_MS);
      this.signalGroup("SIGKILL");
    }
    await exited;
  }

  /** Says whether any of it is left. */
  private signalGroup(signal: NodeJS.Signals | 0): boolean {
    try {
      return process.kill(-this.child.pid!, signal);
    } catch {
      return false;
    }
  }
}

/** Should we die, another process empties the command's pipes, or its next print would fail a request. */
function keepDrained(child: ChildProcess): void {
  const pipes = [child.stdout!, child.stderr!];
  const drain = `process.stdin.resume().on("close", () => [3, 4].map((fd) => new net.Socket({ fd }).resume()))`;
  const env = { ELECTRON_RUN_AS_NODE: "1" };
  const heir = spawn(process.execPath, ["-e", drain], {
    env,
    stdio: ["pipe", "ignore", "ignore", ...pipes],
    detached: true,
  });
  heir.on("error", () => {});
  child.once("close", () => heir.kill());
  // Node has paused them, for the other process to read.
  for (const pipe of pipes) pipe.resume();
}

function startFailure(program: string, error: unknown): Error {
  return applicationErrors.cannotStart(program, (error as NodeJS.ErrnoException).code, messageOf(error));
}
