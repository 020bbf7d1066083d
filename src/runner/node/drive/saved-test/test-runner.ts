/** Which test runner a project uses. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { isFile } from "../../loading/paths";

/** How a `test` script starts each. */
const RUNNERS = { vitest: /\bvitest\b/, jest: /\bjest\b/, "node:test": /\b(node|tsx)\b.* --test( |$)/ };
const NAMES = Object.keys(RUNNERS) as TestRunner[];

export type TestRunner = keyof typeof RUNNERS;

type Manifest = Partial<Record<"scripts" | "dependencies" | "devDependencies", Record<string, string>>>;

/** The nearest package that names one decides, by its `test` script first. Vitest where none does. */
export function testRunnerOf(file: string): TestRunner {
  const folder = dirname(file);
  if (folder === file) return "vitest";
  const path = join(folder, "package.json");
  const manifest = (isFile(path) && (parse(readFileSync(path, "utf8")) as Manifest | undefined)) || {};
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  return (
    NAMES.find((name) => RUNNERS[name].test(manifest.scripts?.test ?? "")) ??
    NAMES.find((name) => name in packages) ??
    testRunnerOf(folder)
  );
}
