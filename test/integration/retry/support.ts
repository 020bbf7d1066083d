/** A copy of a fixture of test/fixtures/retry that a test may edit, and a model that never says the same twice. */
import { execFile } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { LaunchAttributes } from "../../../src/protocol/client/launch";
import { project } from "../../projects/scratch";
import { afterFile } from "../../support/after-file";
import { LinkedClient, ROOT, type Client } from "../../support/dap";
import { FIXTURES, type Language } from "../../support/languages";
import { startModelServer, type ModelServer } from "../../support/model-server";
import { PYTHON_EXECUTABLE } from "../../support/python";

export class Copy {
  readonly file: string;

  constructor(
    private readonly language: Language,
    fixture: "models" | "nodes" | "keys",
    readonly cwd = project({ "package.json": { type: "module" } }),
  ) {
    const name = `${fixture}.${language.extension}`;
    this.file = join(cwd, name);
    copyFileSync(join(FIXTURES, "retry", name), this.file);
  }

  /** The client lives until the end of the file, for several tests to share. */
  async launch(exportName: string, attributes: Partial<LaunchAttributes>): Promise<Client> {
    const client = new LinkedClient();
    afterFile(() => client.close());
    await client.launch({ graph: `${this.file}:${exportName}`, cwd: this.cwd, ...this.language.launch, ...attributes });
    return client;
  }

  replace(text: string | RegExp, replacement: string): void {
    const source = readFileSync(this.file, "utf8");
    expect(source).toMatch(text);
    writeFileSync(this.file, source.replace(text, replacement));
  }
}

/** Runs the project's tests as its user would, with no key. Returns how each file ended, and the output. */
export async function runTests(language: Language, cwd: string) {
  const [command, ...args] =
    language.extension === "py"
      ? [PYTHON_EXECUTABLE, ...(language.launch.runtimeArgs ?? []), "-B", "-m", "pytest", ...PYTEST_FLAGS]
      : [process.execPath, join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--reporter=tap-flat", ...ONE_WORKER];
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENAI|VITEST)/.test(name)));
  const output = await new Promise<string>((settle) =>
    execFile(command!, args, { cwd, env }, (_failure, stdout, stderr) => settle(stdout + stderr)),
  );
  const filesWith = (pattern: RegExp) => [...output.matchAll(pattern)].map((match) => match[1] ?? match[2]).sort();
  return {
    passed: filesWith(/^ok \d+ - \S*?step_(\w+)\.|step_(\w+)\.py::\w+ PASSED/gm),
    failed: filesWith(/^not ok \d+ - \S*?step_(\w+)\.|step_(\w+)\.py::\w+ FAILED/gm),
    output,
  };
}

/** Without bytecode, pytest would rewrite all of langsmith at each run, because that package has a plug-in. */
const PYTEST_FLAGS = ["-v", "--color=no", "-p", "no:cacheprovider", "--disable-plugin-autoload"];

/** The files then share one import of LangChain. */
const ONE_WORKER = ["--no-isolate", "--maxWorkers=1"];

export const QUESTION = { messages: [{ role: "user", content: "What is 2 times 3?" }] };

export async function startNumberingServer(): Promise<ModelServer> {
  let count = 0;
  const server = await startModelServer(({ messages, tools }) => {
    const content = `Reply number ${++count}`;
    if (messages.at(-1)!.content === "Shape") return JSON.stringify({ answer: content });
    const callsTool = tools && messages.at(-1)!.role !== "tool";
    return { content, toolCalls: callsTool ? [{ name: "multiply", args: { a: 2, b: 3 } }] : [] };
  });
  afterFile(() => server.close());
  return server;
}

/** What would end a string or a comment, start code, or steer a terminal or a test runner. */
export const HOSTILE =
  '"\'\'\'""" ` ${process.exit(3)} {x} */ \\ \\n \n \r \u2028 \u2029 \u0085 \u001b[2J \u202e \0 \ud83d 한글 🙂' +
  " // @vitest" +
  "-environment missing\n//# sourceMapping" +
  "URL=missing.map";

export const NODES_LAUNCH = {
  input: { messages: [{ role: "user", content: "Hello" }], text: HOSTILE, count: 3 },
  configurable: { user: "mina", service_api_key: "configured-secret" },
  context: { tone: "dry" },
};
