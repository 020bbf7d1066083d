/** A plain `invoke` of a shape, in a process of its own. Loading is left out. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { ROOT } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";
import { timed } from "./measure";
import { watch, type Use } from "./processes";
import { recursionLimitFor, type Shape } from "./shapes";

export interface PlainRun extends Use {
  time: number;
}

/** Each program says when it has loaded, runs on the line that it is sent, says so, and waits to be measured. */
function commandFor(language: Language, file: string, name: string, limit: number): string[] {
  if (language.extension === "py") {
    const code = `import json, sys
from ${basename(file)} import ${name} as found
graph = found() if callable(found) else found
print("loaded", flush=True)
graph.invoke(json.loads(input()), {"recursion_limit": ${limit}})
print("ran", flush=True)
sys.stdin.read()`;
    return [language.launch.runtimeExecutable!, "-B", "-c", code];
  }
  const outfile = join(ROOT, ".scratch/plain.mjs");
  const contents = `import { ${name} as found } from "./${file}";
const graph = typeof found === "function" ? found() : found;
process.stdin.on("data", async (line) => {
  await graph.invoke(JSON.parse(line), { recursionLimit: ${limit} });
  console.log("ran");
});
console.log("loaded");`;
  buildSync({ stdin: { contents, resolveDir: FIXTURES }, outfile, bundle: true, packages: "external", format: "esm" });
  return [process.execPath, "--no-warnings", outfile];
}

export async function plainRun(language: Language, shape: Shape, size: number): Promise<PlainRun> {
  const [file, name] = shape.graph.split(":") as [string, string];
  const [command, ...args] = commandFor(language, file, name, recursionLimitFor(size));
  const { input, env, close } = await shape.prepare(size);
  const child = spawn(command!, args, {
    cwd: join(FIXTURES, dirname(file)),
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const says = async (word: string) => expect((await lines.next()).value).toBe(word);
  try {
    await says("loaded");
    const used = watch([child.pid!]);
    const time = await timed(() => (child.stdin.write(`${JSON.stringify(input)}\n`), says("ran")));
    return { time, ...used() };
  } finally {
    child.kill();
    await Promise.all([exited, close?.()]);
  }
}
