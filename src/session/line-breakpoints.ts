/** The nodes that a line belongs to. Without a line debugger, a breakpoint on it stops before them. */
import { realpathSync } from "node:fs";
import { isFile } from "../project/files";
import { functionLines } from "../project/function-lines";
import type { NodePath } from "../protocol/client/views";
import type { SourceLocation } from "../protocol/graph";
import { UserError } from "../protocol/errors";
import { pathOf, type Shapes } from "./shapes";

/** An editor and a runtime may spell one path differently: through a link, or in another letter case. */
const canonical = (path: string): string => (isFile(path) ? realpathSync.native(path) : path);

/** Several nodes may share a function. Where one node's function is inside another's, the line is the inner one's. */
export function nodesAtLine(shapes: Shapes, file: string, line: number): NodePath[] {
  const wanted = canonical(file);
  try {
    const around = sourcesIn(shapes, [])
      .filter(({ source }) => source.cell === undefined && canonical(source.path) === wanted)
      .flatMap(({ path, source }) => {
        const lines = functionLines(source);
        return lines && lines.first <= line && line <= lines.last ? { path, first: lines.first } : [];
      });
    const innermost = Math.max(...around.map(({ first }) => first));
    return around.filter(({ first }) => first === innermost).map(({ path }) => path);
  } catch (error) {
    // The file has gone since it was loaded.
    if (error instanceof UserError) return [];
    throw error;
  }
}

function sourcesIn(shapes: Shapes, graphPath: string[]): { path: NodePath; source: SourceLocation }[] {
  return (shapes.at(graphPath)?.nodes ?? []).flatMap(({ name, source }) => [
    ...(source ? [{ path: pathOf(graphPath, name), source }] : []),
    ...sourcesIn(shapes, [...graphPath, name]),
  ]);
}
