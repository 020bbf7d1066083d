/** The version of Node that a project asks its version manager for. */
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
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

/**
 * The newest match in the version managers' folders, for where no shell gives it: Windows has no login shell, and most
 * managers follow only their own kind of pin.
 */
export function installedNode(pin: Pin, env: NodeJS.ProcessEnv): Program | undefined {
  const home = env.HOME ?? homedir();
  const data = env.XDG_DATA_HOME ?? env.LOCALAPPDATA ?? join(home, ".local/share");
  const settings = env.APPDATA ?? join(home, "Library/Application Support");
  const managers: [versions: string, ...roots: (string | undefined)[]][] = [
    ["versions/node", env.NVM_DIR, join(home, ".nvm")],
    [".", env.NVM_HOME],
    ["node-versions", env.FNM_DIR, join(data, "fnm"), join(settings, "fnm")],
    ["tools/image/node", env.VOLTA_HOME, join(home, ".volta"), join(data, "Volta")],
    ["installs/nodejs", env.ASDF_DATA_DIR, join(home, ".asdf")],
    ["installs/node", env.MISE_DATA_DIR, join(data, "mise")],
    ["versions", env.NODENV_ROOT, join(home, ".nodenv")],
  ];
  const programs = ["bin/node", "node.exe", "installation/bin/node", "installation/node.exe"];
  const executable = managers
    .flatMap(([versions, ...roots]) => roots.flatMap((root) => (root ? join(root, versions) : [])))
    .filter(isFolder)
    .flatMap((folder) => readdirSync(folder).map((name) => ({ folder, name, version: name.replace(/^v/, "") })))
    .filter(({ version }) => satisfies(version, pin))
    .sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))
    .flatMap(({ folder, name }) => programs.map((program) => join(folder, name, program)))
    .find(isFile);
  return executable === undefined ? undefined : { executable };
}
