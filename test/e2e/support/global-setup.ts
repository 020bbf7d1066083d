/** Starts the shared editor once for all end-to-end tests, unless `npm run e2e:open` has one open. */
import { existsSync, readFileSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { OPEN_EDITOR_FILE, startTestEditor } from "../../../scripts/lib/test-editor.mjs";
import { startPythonEnvironments, type PythonEnvironments } from "./python-environments";

export interface EditorAddresses {
  url: string;
  browserUrl: string;
  workspace: string;
  extensions: string;
}

declare module "vitest" {
  interface ProvidedContext {
    editor: EditorAddresses;
    pythonEnvironments: PythonEnvironments;
  }
}

export default async function setup(project: TestProject) {
  const ends: (() => unknown)[] = [];
  const environments = startPythonEnvironments((end) => ends.push(end));
  if (existsSync(OPEN_EDITOR_FILE)) project.provide("editor", JSON.parse(readFileSync(OPEN_EDITOR_FILE, "utf8")));
  else {
    const { addresses, stop } = await startTestEditor();
    project.provide("editor", addresses);
    ends.push(stop);
  }
  project.provide("pythonEnvironments", await environments);
  return async () => void (await Promise.all(ends.map(async (end) => end())));
}
