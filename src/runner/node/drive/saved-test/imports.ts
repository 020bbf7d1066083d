/** Gathers what a saved test imports, and writes those lines. */
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import type { Code } from "../../../../protocol/runner/methods";
import { around, braced, isIdentifier, quoted } from "./code";
import { type TestRunner, testRunnerOf } from "./test-runner";

const OF_THE_RUNNER: Record<TestRunner, [string, string[]]> = {
  vitest: ["vitest", ["afterAll", "beforeAll", "expect", "test", "vi"]],
  jest: ["@jest/globals", ["beforeAll", "expect", "test"]],
  "node:test": ["node:test", ["before", "test"]],
};

export class Imports {
  private readonly names = new Map<string, Set<string>>();
  private readonly graphModule: string;
  /** Vitest leaves `require` to Node, so such a graph has LangChain's CommonJS classes, and the test needs the same. */
  readonly isRequired: boolean;
  readonly runner: TestRunner;

  constructor(
    graphFile: string,
    testFile: string,
    private readonly exports: Record<string, unknown>,
  ) {
    this.isRequired =
      /\.c?js$/.test(graphFile) && /\bmodule\.exports\b|\bexports\.\w+\s*=/.test(readFileSync(graphFile, "utf8"));
    const path = relative(dirname(testFile), graphFile).replaceAll(sep, "/");
    this.runner = testRunnerOf(testFile);
    // Jest does not look for `graph.ts` when it is asked for `graph.js`, and nor does Node.
    const compiled = {
      vitest: path.replace(/\.([cm]?)tsx?$/, ".$1js"),
      jest: path.replace(/\.tsx?$/, ""),
      "node:test": path,
    }[this.runner];
    OF_THE_RUNNER[this.runner][1].forEach((name) => this.useOfRunner(name));
    this.graphModule = path.startsWith("../") || isAbsolute(path) ? compiled : `./${compiled}`;
  }

  use(specifier: string, name: string): string {
    this.names.set(specifier, (this.names.get(specifier) ?? new Set<string>()).add(name));
    return name;
  }

  useOfRunner(name: string): void {
    this.use(OF_THE_RUNNER[this.runner][0], name);
  }

  useExport(name: string, as: string): string {
    const exported = isIdentifier(name) ? name : quoted(name);
    this.use(this.graphModule, name === as ? name : `${exported}: ${as}`);
    return as;
  }

  /** Nothing, unless the graph's file exports a class of that name. */
  useClass(name: string): string | undefined {
    const isExported = isIdentifier(name) && /^class\b/.test(String(this.exports[name]));
    return isExported ? this.use(this.graphModule, name) : undefined;
  }

  /** Those of the packages, which need no environment. */
  ofPackages(): Code[] {
    const specifiers = [...this.names.keys()].filter((name) => name !== this.graphModule).sort();
    const lines = specifiers.map((from) =>
      this.isRequired && from !== "vitest"
        ? around("const ", braced(this.bindings(from)), ` = require("${from}");`)
        : around("import ", braced(this.bindings(from)), ` from "${from}";`),
    );
    const require = ['import { createRequire } from "node:module";', "const require = createRequire(import.meta.url);"];
    return this.isRequired && this.runner === "vitest" ? [lines.pop()!, ...require, ...lines] : lines;
  }

  /** The statement that imports the graph's file, and the names that it sets. */
  ofGraph(): { statement: string; names: string[] } {
    const bindings = this.bindings(this.graphModule);
    const whole = this.isRequired && /^default: (\w+)$/.exec(bindings.join())?.[1];
    const value = `await inEnvironment(() => ${this.loading(quoted(this.graphModule))})`;
    const statement = whole ? `${whole} = ${value};` : `({ ${bindings.join(", ")} } = ${value});`;
    return { statement, names: bindings.map((name) => name.split(": ").at(-1)!) };
  }

  private loading(path: string): string {
    if (this.runner === "vitest") return `${this.isRequired ? "requireAnew" : "import"}(${path})`;
    // Where Jest runs CommonJS it refuses `import()`, which not every compiler setting takes away.
    return this.isRequired
      ? `require(${path})`
      : `(typeof require === "function" ? require(${path}) : import(${path}))`;
  }

  private bindings(specifier: string): string[] {
    return [...this.names.get(specifier)!].sort();
  }
}
