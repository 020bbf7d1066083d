/** `graphs`: lists the project's graphs. It runs no user code. */
import { relative } from "node:path";
import { listGraphs } from "../project/list-graphs";
import { print, warn } from "./terminal";

export function graphs({ cwd = ".", json }: { cwd?: string; json?: boolean }): void {
  const { graphs, problems } = listGraphs(cwd);
  for (const problem of problems) warn(`${problem}\n`);
  if (json) return print(JSON.stringify(graphs));
  if (graphs.length === 0) return print('No graph was found here. "draw FILE" loads a file and looks for one in it.');
  const width = Math.max(...graphs.map(({ graph }) => graph.length));
  for (const { graph, file, cell, line } of graphs) {
    print(`${graph.padEnd(width)}  ${relative(cwd, file)}${cell ? `, cell ${cell}, line ` : ":"}${line}`);
  }
}
