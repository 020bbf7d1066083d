/** A plain `invoke` of the benchmark's graph, in a process of its own. The time leaves loading out. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "../support/dap";
import { FIXTURES, type Language } from "../support/languages";

export function plainRun(language: Language, steps: number): number {
  const options = { cwd: FIXTURES, encoding: "utf8" } as const;
  if (language.extension === "py") {
    const code = `import time, traps
start = time.perf_counter()
traps.longChat.invoke({"steps": ${steps}}, {"recursion_limit": ${2 * steps}})
print((time.perf_counter() - start) * 1000)`;
    return Number(execFileSync(language.launch.runtimeExecutable!, ["-B", "-c", code], options));
  }
  const outfile = join(ROOT, ".scratch/plain.mjs");
  const contents = `import { longChat } from "./traps";
const start = performance.now();
await longChat.invoke({ steps: ${steps} }, { recursionLimit: ${2 * steps} });
console.log(String(performance.now() - start));`;
  buildSync({ stdin: { contents, resolveDir: FIXTURES }, outfile, bundle: true, packages: "external", format: "esm" });
  return Number(execFileSync(process.execPath, [outfile], options));
}
