/** Gathers what a saved test imports, and writes those lines. */
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { around, isIdentifier, laidOut, quoted, type Code } from "./code";

export class Imports {
  private readonly names = new Map<string, Set<string>>();
  private readonly graphModule: string;
  /** Vitest leaves `require` to Node, so such a graph has LangChain's CommonJS classes, and the test needs the same. */
  readonly isRequired: boolean;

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
    this.use(this.graphModule, name === as ? name : `${exported}: ${as}`);
    return as;
  }

  /** Nothing, unless the graph's file exports a class of that name. */
  useClass(name: string): string | undefined {
    const isExported = isIdentifier(name) && /^class\b/.test(String(this.exports[name]));
    return isExported ? this.use(this.graphModule, name) : undefined;
  }

  /** `setUp` has to run before the graph's module does. */
  lines(setUp: string[]): string[] {
    for (const name of ["afterAll", "expect", "test", "vi"]) this.use("vitest", name);
    const specifiers = [...this.names.keys()].filter((name) => name.startsWith("@")).sort();
    const vitest = laidOut(around("import ", this.bindings("vitest"), ` from "vitest";`));
    const packages = specifiers.map((specifier) => {
      const [bindings, from] = [this.bindings(specifier), quoted(specifier)];
      return laidOut(
        this.isRequired
          ? around("const ", bindings, ` = require(${from});`)
          : around("import ", bindings, ` from ${from};`),
      );
    });
    const require = ["", "const require = createRequire(import.meta.url);"];
    const head = this.isRequired
      ? [`import { createRequire } from "node:module";`, vitest, ...require, ...packages]
      : [...packages, vitest];
    return [...head, ...setUp, "", ...this.graphLines()];
  }

  private graphLines(): string[] {
    const load = ` = await inEnvironment(() => ${this.isRequired ? "requireAnew" : "import"}(${quoted(this.graphModule)}));`;
    const whole = this.isRequired && /^default: (\w+)$/.exec([...this.names.get(this.graphModule)!].join())?.[1];
    return [
      "// The project's modules are loaded anew in that environment, and not kept for other tests.",
      "vi.resetModules();",
      "afterAll(() => void vi.resetModules());",
      laidOut(around("const ", whole || this.bindings(this.graphModule), load)),
    ];
  }

  private bindings(specifier: string): Code {
    return { open: "{", items: [...this.names.get(specifier)!].sort(), close: "}" };
  }
}
