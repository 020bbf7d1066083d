/** Packs what is in dist/ into the extension's .vsix. */
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { changelogPage, extensionPage } from "./extension-page.mjs";
import { root } from "./shell.mjs";

const MAX_BYTES = 5_000_000;

function written(name, text) {
  mkdirSync(path.join(root, ".scratch"), { recursive: true });
  writeFileSync(path.join(root, ".scratch", name), text);
  return `.scratch/${name}`;
}

export async function packVsix(packagePath = path.join(root, "langgraph-debugger.vsix")) {
  const { createVSIX } = await import("@vscode/vsce");
  const { repository } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
  await createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    // With a repository's address, vsce makes the README's links and pictures point there.
    readmePath: repository ? "README.md" : written("readme.md", extensionPage()),
    changelogPath: written("changelog.md", changelogPage()),
  });
  const { size } = statSync(packagePath);
  if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, over the limit of ${MAX_BYTES}.`);
  return packagePath;
}
