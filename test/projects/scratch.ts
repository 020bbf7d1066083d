/** Small projects, written out in scratch folders that go when the test file ends. */
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterFile } from "../support/after-file";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** Contents by path. An object is written as JSON, and a file that starts with `#!` is executable. */
export type Files = Record<string, string | Buffer | object>;

export function write(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    if (typeof content === "string" && content.startsWith("#!")) chmodSync(path, 0o755);
  }
  return folder;
}

/** A folder with no packages in it or above it. */
export function bareFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "project-")));
  afterFile(() => rmSync(folder, { recursive: true, force: true }));
  return write(folder, files);
}

/** A project that finds this repository's packages one folder up. */
export function project(files: Files, name = "app"): string {
  const parent = bareFolder();
  symlinkSync(join(REPOSITORY, "node_modules"), join(parent, "node_modules"), "junction");
  return write(join(parent, name), { "package.json": {}, ...files });
}
