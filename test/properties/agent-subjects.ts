/** Runs random programs plainly and starts them in the debugger, in each language. */
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { build } from "../fixtures/random-agents/build.mjs";
import { LinkedClient, scratchFolder, type Client } from "../support/dap";
import { InProcess } from "../support/in-process";
import { FIXTURES } from "../support/language";
import { startModelServer } from "../support/model-server";
import { PYTHON_EXECUTABLE } from "../support/python";
import { afterFile } from "../support/after-file";
import { startWarmPython } from "../support/warm-python";
import type { Program } from "./agent-programs";

export const INPUT = { messages: [{ role: "user", content: "{start}" }] };
const FOLDER = join(FIXTURES, "random-agents");
const run = promisify(execFile);

export interface PlainRun {
  /** A line of JSON for each node call, tool call and result. */
  notes: string[];
  error?: { name: string; message: string };
  /** Whatever it is told, it asks again. */
  isEndless?: boolean;
}

export interface Subject {
  /** Each has a runner of its own. */
  start(): Client;
  attributes: LaunchAttributes;
  notes(): string[];
}

export interface AgentLanguage {
  name: string;
  runPlainly(programs: Program[], origin: string): Promise<PlainRun[]>;
  subject(program: Program, origin: string): Promise<Subject>;
}

const TYPESCRIPT: AgentLanguage = {
  name: "TypeScript",
  async runPlainly(programs, origin) {
    const file = join(scratchFolder(), "programs.json");
    writeFileSync(file, JSON.stringify({ programs, origin, input: INPUT }));
    return JSON.parse((await run(process.execPath, [join(FOLDER, "plain.mjs"), file], { maxBuffer: 1e9 })).stdout);
  },
  async subject(program, origin) {
    const notes: string[] = [];
    const note = (...parts: unknown[]) => notes.push(JSON.stringify(parts));
    return {
      start: () => new InProcess(() => ({ graph: build(program, origin, note) })),
      attributes: { graph: "build.mjs:graph", cwd: FOLDER },
      notes: () => notes,
    };
  },
};

let warming: Promise<string[]> | undefined;

function warmPythonArguments(): Promise<string[]> {
  // The next file of this worker has this module too, but not the process.
  if (!warming) afterFile(() => (warming = undefined));
  return (warming ??= startModelServer().then((server) =>
    startWarmPython([join(FOLDER, "warm_up.py"), server.origin]).finally(() => server.close()),
  ));
}

function pythonSetUp(program: Program, origin: string) {
  const file = join(scratchFolder(), "notes");
  writeFileSync(file, "");
  return {
    env: { PROGRAM: JSON.stringify(program), ORIGIN: origin, NOTES_FILE: file },
    notes: () => readFileSync(file, "utf8").split("\n").slice(0, -1),
  };
}

const PYTHON: AgentLanguage = {
  name: "Python",
  async runPlainly(programs, origin) {
    const command = [...(await warmPythonArguments()), join(FOLDER, "plain.py"), JSON.stringify(INPUT)];
    const runs: PlainRun[] = [];
    for (const program of programs) {
      const { env, notes } = pythonSetUp(program, origin);
      const { stdout, stderr } = await run(PYTHON_EXECUTABLE, command, { env: { ...process.env, ...env } });
      if (!stdout) throw new Error(stderr);
      runs.push({ ...JSON.parse(stdout), notes: notes() });
    }
    return runs;
  },
  async subject(program, origin) {
    const { env, notes } = pythonSetUp(program, origin);
    const runtimeArgs = await warmPythonArguments();
    return {
      start: () => new LinkedClient(),
      attributes: { graph: "graph.py:graph", cwd: FOLDER, runtimeExecutable: PYTHON_EXECUTABLE, runtimeArgs, env },
      notes,
    };
  },
};

export const AGENT_LANGUAGES = [TYPESCRIPT, PYTHON];
