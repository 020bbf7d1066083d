/** The commands of the project's own package manager, for advice. Another's would break its node_modules. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, isLibrary } from "./paths";

export interface PackageManager {
  install: string;
  add: string;
  rebuild: string;
}

const MANAGERS = {
  pnpm: { locks: ["pnpm-lock.yaml"], install: "pnpm install", add: "pnpm add", rebuild: "pnpm rebuild" },
  // Yarn 1 has no `rebuild`, and later versions have no `--force`.
  yarn: { locks: ["yarn.lock"], install: "yarn install", add: "yarn add", rebuild: "npm rebuild" },
  bun: { locks: ["bun.lock", "bun.lockb"], install: "bun install", add: "bun add", rebuild: "npm rebuild" },
  npm: { locks: ["package-lock.json"], install: "npm install", add: "npm install", rebuild: "npm rebuild" },
};

/** In a workspace, only the root says which it is. */
export function packageManagerOf(file: string): PackageManager {
  const folder = dirname(file);
  if (folder === file) return MANAGERS.npm;
  if (isLibrary(file)) return packageManagerOf(folder);
  const manifest = join(folder, "package.json");
  // Not parsed, as the advice must not fail on a damaged file.
  const declared = isFile(manifest) && /"packageManager"\s*:\s*"(\w+)@/.exec(readFileSync(manifest, "utf8"))?.[1];
  const managers = Object.entries(MANAGERS);
  const found =
    managers.find(([name]) => name === declared) ??
    managers.find(([, { locks }]) => locks.some((lock) => isFile(join(folder, lock))));
  return found?.[1] ?? packageManagerOf(folder);
}
