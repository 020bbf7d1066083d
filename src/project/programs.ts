/** Finding programs on a PATH, and asking them something. */
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import which from "which";
import { messageOf } from "../protocol/errors";
import { getVariable, setVariable } from "./environment";
import { isFolder } from "./files";

const PATIENCE_MS = 30_000;
/** A process's last output can arrive after its exit. Its own children may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;

/** The timer does not keep a command that has finished from ending. */
export async function lastOutput(closed: Promise<unknown>): Promise<void> {
  await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
}

/** A Node or Python. */
export interface Program {
  executable: string;
  /** Why it was taken, as in "the first on PATH". Nothing for one that the launch names. */
  origin?: string;
}

export function nameOf({ executable, origin }: Program): string {
  return origin ? `${executable} (${origin})` : executable;
}

export function onPath(name: string, env: NodeJS.ProcessEnv): string[] {
  return which.sync(name, { path: getVariable(env, "PATH") ?? "", all: true, nothrow: true })?.slice() ?? [];
}

/** Programs that the graph starts (`npx`, `python`) then come from its runtime's installation, as after activating it. */
export function addToPath(executable: string, env: NodeJS.ProcessEnv): void {
  const home = dirname(executable);
  // Only on Windows is conda's Python at the top of its environment, apart from its programs and libraries.
  const ofConda = isFolder(join(home, "conda-meta")) ? [join(home, "Library/bin"), join(home, "Scripts")] : [];
  const folders = getVariable(env, "PATH")?.split(delimiter) ?? [];
  if (!folders.includes(home)) setVariable(env, "PATH", [home, ...ofConda, ...folders].join(delimiter));
}

interface Answer {
  stdout: string;
  stderr: string;
  /** How it ended, unless that was well. */
  failure?: string;
}

/** Runs a program to its end, or for half a minute. It never rejects. */
export async function ask(
  program: string,
  args: string[],
  { cwd, env, input }: { cwd: string; env: NodeJS.ProcessEnv; input?: string },
): Promise<Answer> {
  const answer: Answer = { stdout: "", stderr: "" };
  try {
    // Away from our terminal, which an interactive shell would take over.
    const detached = process.platform !== "win32";
    const child = spawn(program, args, { cwd, env, detached, windowsHide: true });
    // A profile may have started others, which are in its group.
    const end = (): void => {
      try {
        process.kill(detached ? -child.pid! : child.pid!, "SIGKILL");
      } catch {
        // It has just ended.
      }
    };
    const timer = setTimeout(end, PATIENCE_MS);
    process.once("exit", end);
    const streams = ["stdout", "stderr"] as const;
    for (const name of streams) child[name]?.setEncoding("utf8").on("data", (text: string) => (answer[name] += text));
    child.stdin?.on("error", () => {}).end(input);
    const closed = new Promise((resolve) => child.once("close", resolve));
    const [code, signal] = await once(child, "exit").finally(() => {
      clearTimeout(timer);
      process.off("exit", end);
    });
    await lastOutput(closed);
    for (const name of streams) child[name]?.destroy();
    return code === 0 ? answer : { ...answer, failure: `it ended with ${signal ?? `code ${code}`}` };
  } catch (error) {
    return { ...answer, failure: messageOf(error) };
  }
}
