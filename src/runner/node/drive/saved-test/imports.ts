/** Gathers what a saved test imports, and writes those lines. */
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { around, isIdentifier, laidOut, quoted, type Code } from "./code";
import { type TestRunner, testRunnerOf } from "./test-runner";

export interface Binding {
  names: string[];
  /** Default: the only name. */
  pattern?: string;
  value: Code;
}

const JEST = "@jest/globals";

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
    // Jest does not look for `graph.ts` when it is asked for `graph.js`.
    const compiled = this.runner === "jest" ? path.replace(/\.tsx?$/, "") : path.replace(/\.([cm]?)tsx?$/, ".$1js");
    this.graphModule = path.startsWith("../") || isAbsolute(path) ? compiled : `./${compiled}`;
  }

  use(specifier: string, name: string): string {
    this.names.set(specifier, (this.names.get(specifier) ?? new Set<string>()).add(name));
    return name;
  }

  useOfRunner(name: string): void {
    this.use(this.runner === "jest" ? JEST : "vitest", name);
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
  packageLines(): string[] {
    const isJest = this.runner === "jest";
    for (const name of ["expect", "test", ...(isJest ? ["beforeAll"] : ["afterAll", "vi"])]) this.useOfRunner(name);
    // Jest hands a CommonJS file its own `jest`, which may not be declared again.
    if (isJest && this.isRequired) this.names.get(JEST)!.delete("jest");
    const specifiers = [...this.names.keys()].filter((name) => name.startsWith("@")).sort();
    const packages = specifiers.map((specifier) => {
      const [bindings, from] = [this.bindings(specifier), JSON.stringify(specifier)];
      return laidOut(
        this.isRequired
          ? around("const ", bindings, ` = require(${from});`)
          : around("import ", bindings, ` from ${from};`),
      );
    });
    if (isJest) return packages;
    const vitest = laidOut(around("import ", this.bindings("vitest"), ` from "vitest";`));
    const require = ["", "const require = createRequire(import.meta.url);"];
    return this.isRequired
      ? [`import { createRequire } from "node:module";`, vitest, ...require, ...packages]
      : [...packages, vitest];
  }

  /** The binding of what the test takes from the graph's file. */
  graphBinding(): Binding {
    const names = [...this.names.get(this.graphModule)!];
    const whole = this.isRequired && /^default: (\w+)$/.exec(names.join())?.[1];
    return {
      names: names.map((name) => name.split(": ").at(-1)!),
      pattern: whole || laidOut(this.bindings(this.graphModule)),
      value: `await inEnvironment(() => ${this.loading(quoted(this.graphModule))})`,
    };
  }

  private loading(path: string): string {
    if (this.runner === "vitest") return `${this.isRequired ? "requireAnew" : "import"}(${path})`;
    // Where Jest runs CommonJS it refuses `import()`, which not every compiler setting takes away.
    return this.isRequired
      ? `require(${path})`
      : `(typeof require === "function" ? require(${path}) : import(${path}))`;
  }

  private bindings(specifier: string): Code {
    return { open: "{", items: [...this.names.get(specifier)!].sort(), close: "}" };
  }
}
