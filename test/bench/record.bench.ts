/** What `record` costs an application: under load, at the start of a process, and in memory. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, scratchFolder } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";
import { startModelServer } from "../support/model-server";
import { middleOf, repeated } from "./measure";
import { languages, options, rounds } from "./options";
import { atMost, mb, ms, table, times, whole } from "./table";

const MODEL_MS = 50;
const CALLS = 10_000;

const row = table("measure", "language", "recorded", "reference", "difference (target)");

function loadOf({ extension, launch }: Language): string[] {
  return extension === "py" ? [launch.runtimeExecutable!, "load.py"] : [process.execPath, "--expose-gc", "load.mjs"];
}

async function outputOf<Printed>([program, ...args]: string[], env = {}): Promise<Printed> {
  const place = { cwd: join(FIXTURES, "recorded"), env: { ...process.env, ...env } };
  const { stdout, stderr } = await promisify(execFile)(program!, args, place);
  expect(stderr).not.toMatch(/not recorded/);
  return JSON.parse(stdout) as Printed;
}

const recorded = (command: string[]): string[] => [
  ...[process.execPath, CLI, "record", "--storage", scratchFolder(), "--"],
  ...command,
];

describe.each(languages)("$name", (language) => {
  test("requests at once (record) (requests)", async () => {
    const model = await startModelServer(() => ({ content: "An answer of a few words.", hold: sleep(MODEL_MS) }));
    onTestFinished(() => model.close());
    const command = [...loadOf(language), "busy"];
    const samples = await repeated(rounds(5), async () => ({
      plain: await outputOf<number>(command, model.env),
      recorded: await outputOf<number>(recorded(command), model.env),
    }));
    const [plain, time] = [middleOf(samples, (each) => each.plain), middleOf(samples, (each) => each.recorded)];
    row("50 requests of 10 steps", language.name, ms(time), `plain ${ms(plain)}`, atMost(times, time / plain, 1.15));
  });

  test("a process without LangGraph (record) (start)", async () => {
    const idle = language.extension === "py" ? [language.launch.runtimeExecutable!, "-c"] : [process.execPath, "-e"];
    const command = [process.execPath, "starts.mjs", String(rounds(41)), ...idle, "0"];
    const samples = await outputOf<{ plain: number; recorded: number }[]>(recorded(command));
    const [plain, time] = [middleOf(samples, (each) => each.plain), middleOf(samples, (each) => each.recorded)];
    row("a process without LangGraph", language.name, ms(time), `plain ${ms(plain)}`, atMost(ms, time - plain, 10));
  });

  test("many calls (record) (memory)", async () => {
    const calls = options.size ?? CALLS;
    const sizes = await outputOf<number[]>(recorded([...loadOf(language), "many", String(calls)]));
    const [early, last] = [sizes[1]!, sizes.at(-1)!];
    const reference = `after ${whole(calls / 5)}, ${mb(early)}`;
    row(`memory after ${whole(calls)} calls`, language.name, mb(last), reference, atMost(times, last / early, 1.1));
  });
});
