/** Where a search for graphs does not look, as what is there is not the user's own source. */
import { join } from "node:path";
import { isFile, isFolder } from "./files";

export const SOURCE_ENDINGS = ["ts", "mts", "cts", "tsx", "js", "mjs", "cjs", "py", "ipynb"];

export const SKIPPED_FOLDERS = [
  ...["node_modules", ".git", ".hg", ".svn", ".history", ".cache", "dist", "build", "out", ".next", ".yarn"],
  ...[".venv", "venv", "site-packages", "dist-packages", "__pycache__", ".tox", ".nox"],
  ...[".ipynb_checkpoints", ".virtual_documents", ".langgraph_api", ".langgraph-debugger"],
];

/** A virtual environment or one of conda's, under any name. */
export function isPythonEnvironment(folder: string): boolean {
  return isFile(join(folder, "pyvenv.cfg")) || isFolder(join(folder, "conda-meta"));
}
