/** Why the runner cannot run a node alone, or write a test for it. */
import { basename } from "node:path";
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";

const outerOf = (path: string[]): string => path.slice(0, -1).join("/");

export const driveErrors = {
  subgraphNotSeen: (path: string[]) =>
    new UserError(
      "subgraph-not-seen",
      `"${path.at(-1)}" is in a subgraph that "${outerOf(path)}" calls from its function, and that has not run since the code was loaded. Step into "${outerOf(path)}" first, or run that node alone.`,
    ),
  subgraphOutOfReach: (path: string[]) =>
    new UserError(
      "subgraph-out-of-reach",
      `A test cannot reach "${path.join("/")}", because its subgraph is called from a node's function. Export that subgraph from the graph's file, or save that node's step instead.`,
    ),
  callsAtImport: ({ path, line }: SourceLocation) =>
    new UserError(
      "calls-at-import",
      `A test has to import the graph's file, and ${basename(path)}:${line} would then really run, with its calls. Move the script's calls under a main guard, such as "if (require.main === module)" or "if (import.meta.main)", and export the graph. Then save the step again.`,
      { path, line },
    ),
  notExported: (file: string, name: string) =>
    new UserError(
      "not-exported",
      `A test has to import "${name}", and ${basename(file)} does not export it. Export it, then save the step again.`,
    ),
};
