/** Starts the shared editor once for all end-to-end tests, unless `npm run e2e:open` has one open. */
import { existsSync, readFileSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { OPEN_EDITOR_FILE, startTestEditor } from "../../../scripts/lib/test-editor.mjs";

export interface EditorAddresses {
  url: string;
  browserUrl: string;
  workspace: string;
  extensions: string;
}

declare module "vitest" {
  interface ProvidedContext {
    editor: EditorAddresses;
  }
}

export default async function setup(project: TestProject) {
  if (existsSync(OPEN_EDITOR_FILE))
    return project.provide("editor", JSON.parse(readFileSync(OPEN_EDITOR_FILE, "utf8")));
  const { addresses, stop } = await startTestEditor();
  project.provide("editor", addresses);
  return stop;
}
