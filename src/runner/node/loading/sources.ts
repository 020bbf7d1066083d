/** Finds the user's source files as TypeScript does, and tells which module system each one needs. */
import { realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { checkedJsonText, STRICT } from "../../../protocol/json-syntax";
import { compile, readSource } from "./compile";
import { runsAsWritten } from "./module-code";
import { isFile, isLibrary, isScript, isSource } from "./paths";
import type { Format } from "./transpiler";
import { aliasesFor } from "./tsconfig";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"];

/** The file that a path means when its extension is left out, or is that of the compiled file. */
export function sourceAt(path: string): string | undefined {
  const candidates = [
    path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    path.replace(/\.js$/, ".tsx"),
    path,
    ...EXTENSIONS.map((extension) => path + extension),
    ...(isFile(join(path, "package.json")) ? [] : EXTENSIONS.map((extension) => join(path, `index${extension}`))),
  ];
  const found = candidates.find(isFile);
  return found && realpathSync(found);
}

/** Resolves a relative import or a tsconfig alias. Packages are left to Node. */
export function resolveSource(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  if (/^\.\.?(?:\/|$)/.test(specifier) || isAbsolute(specifier)) {
    const namesFolder = /(?:^|\/)\.{0,2}$/.test(specifier);
    return sourceAt(resolve(dirname(importer), specifier) + (namesFolder ? sep : ""));
  }
  // Aliases that lead to a package or to declarations are there for the type checker.
  return aliasesFor(specifier, importer)
    .map(sourceAt)
    .find((path) => path && !isLibrary(path) && !/\.d\.[cm]?ts$/.test(path));
}

export function resolveAsRequired(specifier: string, importer: string): string | undefined {
  try {
    return resolveSource(specifier, importer) ?? createRequire(importer).resolve(specifier);
  } catch {
    return undefined;
  }
}

export interface Manifest {
  folder: string;
  name?: string;
  version?: string;
  type?: string;
  dependencies?: object;
  devDependencies?: object;
}

/** The nearest package.json. */
export function manifestOf(file: string): Manifest | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  const path = join(folder, "package.json");
  if (!isFile(path)) return manifestOf(folder);
  return { ...(JSON.parse(checkedJsonText(path, readSource(path), STRICT)) as object), folder };
}

/** The format that a file's extension or its package fixes. */
export function declaredFormat(file: string): Format | undefined {
  if (/\.m[jt]s$/.test(file)) return "module";
  if (/\.c[jt]s$/.test(file)) return "commonjs";
  return manifestOf(file)?.type === "module" ? "module" : undefined;
}

/**
 * One format for all the files that leave it open, so that they share one copy of each package. It is CommonJS, as
 * under tsc and tsx, unless the entry or something that it imports can only be an ES module.
 */
export function formatOfProject(entry: string): Format {
  const declared = declaredFormat(entry);
  if (declared) return declared;
  const files = new Set([entry]);
  for (const file of files) {
    if (runsAsWritten(file, readSource(file), "commonjs") && file !== entry) continue;
    const { needsEsm, imports } = compile(file, "commonjs");
    if (needsEsm) return "module";
    for (const { specifier, dynamic } of imports.filter((each) => !isBuiltin(each.specifier))) {
      const target = resolveAsRequired(specifier, file);
      if (target && isSource(target)) files.add(target);
      else if (!dynamic && (!target || (isScript(target) && declaredFormat(target) === "module"))) return "module";
    }
  }
  return "commonjs";
}
