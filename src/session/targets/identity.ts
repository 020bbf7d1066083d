/** What a loaded graph is called: in the store, and on the screen. */
import { basename, extname, relative, sep } from "node:path";
import { bindingOf } from "../../project/bindings";
import { isNotebook } from "../../project/graph-place";
import type { Project } from "../../project/resolve";
import type { Status } from "../../protocol/client/status";

const COMMON_NAMES = ["default", "graph", "app"];

/** `cell` is where a notebook's `name@N` is by now. The key keeps the number that the launch gave. */
export function identityOf(
  project: Pick<Project, "cwd" | "file" | "graphId" | "exportName">,
  exportName: string,
  cell?: number,
): Status["graph"] {
  const { cwd, file, graphId } = project;
  const launched = isNotebook(file) ? bindingOf(project.exportName ?? "").cell : undefined;
  const key = `${relative(cwd, file).replaceAll(sep, "/")}:${exportName}${launched ? `@${launched}` : ""}`;
  const name = COMMON_NAMES.includes(exportName) ? basename(file, extname(file)) : exportName;
  return { key, name: graphId ?? (cell ? `${name}, cell ${cell}` : name), file, cwd };
}
