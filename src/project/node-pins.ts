/** The version of Node that a project asks its version manager for. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { messageOf } from "../protocol/errors";
import { checkedJsonText } from "../protocol/json-syntax";
import { foldersUp, isFile, isFolder, readText } from "./files";
import type { Program } from "./programs";

export interface Pin {
  /** Such as `22` or `22.11.0`. */
  version: string;
  path: string;
}

const wholeFile = (text: string): unknown => /^\s*v?([\d.]+?)(?:\.x)*\s*(?:#.*)?$/m.exec(text)?.[1];
const miseTool = (text: string): unknown => /^\s*node(?:js)?\s*=\s*["']v?([\d.]+)["']/m.exec(text)?.[1];
const pinReaders: Record<string, (text: string, path: string) => unknown> = {
  ".nvmrc": wholeFile,
  ".node-version": wholeFile,
  ".tool-versions": (text) => /^\s*node(?:js)?\s+v?([\d.]+)/m.exec(text)?.[1],
  "mise.toml": miseTool,
  ".mise.toml": miseTool,
  "package.json": (text, path) =>
    (parse(checkedJsonText(path, text)) as { volta?: { node?: unknown } } | null)?.volta?.node,
};

/** The nearest pin by number. An alias such as `lts/*` is left to the manager, through PATH. */
export function pinnedVersion(start: string, warnings: string[]): Pin | undefined {
  for (const folder of foldersUp(start)) {
    for (const [name, read] of Object.entries(pinReaders)) {
      const path = join(folder, name);
      try {
        const version = isFile(path) && read(readText(path), path);
        // It goes into a shell's command.
        if (typeof version === "string" && /^[\d.]+$/.test(version)) return { version, path };
      } catch (error) {
        // It may lie far above the project, so it stops nothing.
        warnings.push(`${messageOf(error)} Until then, it does not choose the Node version.`);
      }
    }
  }
  return undefined;
}

export function satisfies(version: string, pin: Pin): boolean {
  return `${version.replace(/^v/, "")}.`.startsWith(`${pin.version}.`);
}

/** Windows has no login shell to ask, so this is the newest match in the folders of nvm-windows and fnm. */
export function installedOnWindows(pin: Pin, env: NodeJS.ProcessEnv): Program | undefined {
  const fnm = env.FNM_DIR ?? (env.APPDATA && join(env.APPDATA, "fnm"));
  const executable = [env.NVM_HOME, fnm && join(fnm, "node-versions")]
    .flatMap((folder) => (folder && isFolder(folder) ? readdirSync(folder).map((name) => ({ folder, name })) : []))
    .filter(({ name }) => satisfies(name, pin))
    .sort((a, b) => b.name.localeCompare(a.name, "en", { numeric: true }))
    .flatMap(({ folder, name }) => ["node.exe", "installation/node.exe"].map((path) => join(folder, name, path)))
    .find(isFile);
  return executable === undefined ? undefined : { executable };
}
