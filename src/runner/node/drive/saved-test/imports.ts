/** Gathers what a saved test imports, and writes those lines. */
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { around, isIdentifier, laidOut, quoted } from "./code";

export class Imports {
  private readonly names = new Map<string, Set<string>>();
  private readonly graphModule: string;
  /** Vitest leaves `require` to Node, so such a graph has LangChain's CommonJS classes, and the test needs the same. */
  private readonly isRequired: boolean;

  constructor(
    graphFile: string,
    testFile: string,
    private readonly exports: Record<string, unknown>,
  ) {
    this.isRequired =
      /\.c?js$/.test(graphFile) && /\bmodule\.exports\b|\bexports\.\w+\s*=/.test(readFileSync(graphFile, "utf8"));
    const path = relative(dirname(testFile), graphFile).replaceAll(sep, "/");
    const compiled = path.replace(/\.([cm]?)tsx?$/, ".$1js");
    this.graphModule = path.startsWith("../") || isAbsolute(path) ? compiled : `./${compiled}`;
  }

  use(specifier: string, name: string): string {
    this.names.set(specifier, (this.names.get(specifier) ?? new Set<string>()).add(name));
    return name;
  }

  useExport(name: string, as: string): string {
    const exported = isIdentifier(name) ? name : quoted(name);
    this.use(this.graphModule, name === as ? name : `${exported}${this.isRequired ? ":" : " as"} ${as}`);
    return as;
  }

  /** Nothing, unless the graph's file exports a class of that name. */
  useClass(name: string): string | undefined {
    const isExported = isIdentifier(name) && /^class\b/.test(String(this.exports[name]));
    return isExported ? this.use(this.graphModule, name) : undefined;
  }

  /** `setUp` has to run before the graph's module does. */
  lines(setUp: string[]): string[] {
    const vitest = `import { expect, test${this.names.has("vitest") || setUp.length > 0 ? ", vi" : ""} } from "vitest";`;
    const specifiers = [...this.names.keys()].filter((name) => name.startsWith("@")).sort();
    const packages = specifiers.map((specifier) => this.line(specifier));
    const graph = this.line(this.graphModule);
    if (!this.isRequired) return [...packages, vitest, graph, ...setUp];
    const require = "const require = createRequire(import.meta.url);";
    return [`import { createRequire } from "node:module";`, vitest, ...setUp, "", require, ...packages, graph];
  }

  private line(specifier: string): string {
    const names = [...this.names.get(specifier)!].sort();
    const from = quoted(specifier);
    const whole = /^default(?::| as) (\w+)$/.exec(names.join())?.[1];
    if (whole) return this.isRequired ? `const ${whole} = require(${from});` : `import ${whole} from ${from};`;
    const bindings = { open: "{", items: names, close: "}" };
    return laidOut(
      this.isRequired
        ? around("const ", bindings, ` = require(${from});`)
        : around("import ", bindings, ` from ${from};`),
    );
  }
}
