/** Where a cell's line is in the JSON text of its notebook. */
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { UserError } from "../../protocol/errors";
import { readText, untilChanged } from "../../project/files";

const outlineOf = untilChanged((path): { text: string; sources: (Node | undefined)[] } => {
  const text = readText(path);
  const root = parseTree(text);
  const member = (node: Node | undefined, ...way: (string | number)[]): Node | undefined =>
    node && findNodeAtLocation(node, way);
  const cells = (member(root, "cells") ?? member(root, "worksheets", 0, "cells"))?.children ?? [];
  const code = cells.filter((cell) => member(cell, "cell_type")?.value === "code");
  return { text, sources: code.map((cell) => member(cell, "source") ?? member(cell, "input")) };
});

/** The file's start, for a cell that it does not have, such as an unsaved one. All count from 1. */
export function placeInFile(path: string, cell: number, line: number): { line: number; column?: number } {
  try {
    const { text, sources } = outlineOf(path);
    const source = sources[cell - 1];
    if (!source) return { line: 1 };
    let ends = 0;
    const reaches = ({ value }: Node): boolean => (ends += String(value).replace(/\n$/, "").split("\n").length) >= line;
    const { offset } = source.children?.find(reaches) ?? source;
    const above = text.slice(0, offset).split(/\r\n?|\n/);
    return { line: above.length, column: above.at(-1)!.length + 1 };
  } catch (error) {
    if (error instanceof UserError) return { line: 1 };
    throw error;
  }
}
