/** The text of each page in docs/reference, by its path. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { build } from "esbuild";
import { HOST_BUNDLE } from "../bundles.mjs";
import { root } from "../shell.mjs";
import { commandLinePage } from "./command-line.mjs";
import { commandsPage, launchPage, settingsPage } from "./manifest.mjs";
import { protocolPages } from "./protocol.mjs";

const SOURCES = `
  export { program } from "./cli/program";
  export { operations, schemas } from "./session/operations";
  export * from "./session/operation-descriptions";
  export { sourceLocation, graphError } from "./protocol/graph";
  export { givenSettings } from "./protocol/client/settings";
  export { usage, storeItem } from "./protocol/runner/events";
  export { json, jsonObject } from "./protocol/values";
`;

async function loadSources() {
  const folder = mkdtempSync(path.join(tmpdir(), "reference-"));
  const outfile = path.join(folder, "sources.cjs");
  try {
    await build({ ...HOST_BUNDLE, stdin: { contents: SOURCES, resolveDir: path.join(root, "src") }, outfile });
    const sources = createRequire(import.meta.url)(outfile);
    const text = readFileSync(outfile, "utf8");
    const gone = Object.keys(sources.errorDescriptions).filter((code) => !text.includes(`UserError("${code}"`));
    if (gone.length > 0) throw new Error(`No error has the described code ${gone.join(", ")}.`);
    return sources;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function referencePages() {
  const sources = await loadSources();
  const { contributes } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
  const pages = {
    commands: commandsPage(contributes),
    settings: settingsPage(contributes),
    launch: launchPage(contributes),
    "command-line": commandLinePage(sources.program),
    ...protocolPages(sources),
  };
  const note = "<!-- Do not edit: `node scripts/reference.mjs` writes this page. -->";
  return Object.fromEntries(
    Object.entries(pages).map(([name, blocks]) => [
      `docs/reference/${name}.md`,
      `${[note, ...blocks.flat(Infinity).filter(Boolean)].join("\n\n")}\n`,
    ]),
  );
}
