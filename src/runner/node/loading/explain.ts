/** Turns whatever was thrown while loading into a message with the cause and the next step. */
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";
import { compile } from "./compile";
import { errors } from "./errors";
import { loadedFiles, mapBack, originalLocation, sourceMapOf } from "./loaded-files";
import { describeError, pathOf } from "./locations";
import { isLibrary, isScript } from "./paths";
import { manifestOf, sourceAt } from "./sources";
import { aliasesFor } from "./tsconfig";

/** What Node, or our hooks, put on an error. One from the hooks' thread has lost its class. */
interface Details {
  code?: unknown;
  stack?: unknown;
  isUserError?: unknown;
  source?: Partial<SourceLocation>;
  specifier?: string;
  requireStack?: string[];
}

export function explain(error: unknown, file: string): UserError {
  if (error instanceof UserError) return error;
  const details = Object(error) as Details;
  const { name, message, ...described } = describeError(error);
  const { path, line, column } = details.source ?? {};
  const given = typeof path === "string" && typeof line === "number" ? { path, line, column } : undefined;
  const source = given ?? headingOf(details.stack) ?? described.source;
  if (details.isUserError) return new UserError(String(details.code), message, source);

  const key = unsetKeyIn(message);
  return (
    (/^(?:ERR_)?MODULE_NOT_FOUND$/.test(String(details.code)) && failedImport(details, message, source)) ||
    (name === "SyntaxError" && !source && findSyntaxError(message)) ||
    (details.code === "ERR_DLOPEN_FAILED" && errors.wrongNativeModule(file, message, source)) ||
    (key && errors.missingKey(key, message, source)) ||
    errors.threw(file, `${name}: ${message}`, source)
  );
}

/** Node puts the place of an error in parsing or linking above the stack: the script and line, its text, a caret. */
const HEADING = /^(.+):(\d+)\r?\n.*\r?\n(\s*)\^/;

function headingOf(stack: unknown): SourceLocation | undefined {
  const [, script = "", line, indent = ""] = HEADING.exec(String(stack)) ?? [];
  const path = pathOf(script);
  return path && !isLibrary(path) ? originalLocation(path, Number(line), indent.length + 1) : undefined;
}

/** Node does not say where an ES module fails to parse. Its `--check` does, also for what TypeScript lets pass. */
function findSyntaxError(message: string): UserError | undefined {
  for (const path of loadedFiles().filter(isScript).reverse()) {
    const { code, mappings, syntaxError } = compile(path, "module");
    if (syntaxError) return errors.syntax(syntaxError.message, { path, ...syntaxError });
    const { stderr } = spawnSync(process.execPath, ["--input-type=module", "--check"], {
      input: code,
      encoding: "utf8",
    });
    const [, , line, indent = ""] = (stderr.includes(message) && HEADING.exec(stderr)) || [];
    const place = { path, line: Number(line), column: indent.length + 1 };
    if (line) return errors.syntax(`${message}.`, mapBack(sourceMapOf(mappings), place));
  }
  return undefined;
}

function failedImport(details: Details, message: string, source?: SourceLocation): UserError | undefined {
  const [, named, from] = /^Cannot find \w+ '(.+?)'(?: imported from (.+))?/.exec(message) ?? [];
  const specifier = details.specifier ?? named;
  const importer = from ?? details.requireStack?.[0] ?? source?.path;
  if (!specifier || !importer) return undefined;
  if (/^(?:[.#~]|@\/)/.test(specifier) || isAbsolute(specifier)) {
    return source?.path === importer ? errors.missingFile(specifier, source) : undefined;
  }
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  const installed = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (installed) return errors.missingInPackage(specifier, realpathSync(installed), source);
  if (source?.path === importer && meansOwnFile(specifier, name, importer))
    return errors.missingFile(specifier, source);
  return errors.missingPackage(name, importer, source);
}

/** As `tools` for `./tools`, or `src/tols` and `@lib/tols` under `baseUrl` and `paths`. */
function meansOwnFile(specifier: string, name: string, importer: string): boolean {
  const manifest = manifestOf(importer);
  if (name in { ...manifest?.dependencies, ...manifest?.devDependencies }) return false;
  const beside = sourceAt(join(dirname(importer), specifier));
  if (beside && beside !== importer) return true;
  const places = [...aliasesFor(specifier, importer), join(manifest?.folder ?? dirname(importer), specifier)];
  return specifier.includes("/") && places.some((place) => !isLibrary(place) && existsSync(dirname(place)));
}

/** Each client has its own words for a missing key, and no code. All but Anthropic's name the variable. */
function unsetKeyIn(message: string): string | undefined {
  const text = message.replace(/^Anthropic API key not found/, "ANTHROPIC_API_KEY");
  const keys: string[] = text.match(/\b[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET)\b/g) ?? [];
  return keys.some((key) => process.env[key]) ? undefined : keys[0];
}
