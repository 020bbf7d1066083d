/** Packs what is in dist/ into the extension's .vsix. */
import { statSync } from "node:fs";
import path from "node:path";
import { root } from "./shell.mjs";

const MAX_BYTES = 5_000_000;

export async function packVsix(packagePath = path.join(root, "langgraph-debugger.vsix")) {
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const { size } = statSync(packagePath);
  if (size > MAX_BYTES) throw new Error(`${packagePath} has ${size} bytes, over the limit of ${MAX_BYTES}.`);
  return packagePath;
}
