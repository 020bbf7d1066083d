/** The little of a program that finding graphs needs, in one form for both languages. */
import type { SyntaxNode } from "@lezer/common";

export type Expression =
  | { is: "name"; name: string }
  | { is: "member"; of: Expression; name: string }
  /** `text` is that of the arguments, in their brackets. */
  | { is: "call"; of: Expression; given: Expression[]; text: string }
  | { is: "either"; of: Expression[] }
  /** `needsArguments`: others than the config and the runtime that a runner gives a factory. */
  | { is: "function"; body: Statement[]; needsArguments: boolean; isClass?: boolean }
  | { is: "other"; parts: Expression[] };

/** Blocks are flattened, as any branch may be the one that runs. */
export type Statement = { value: Expression } & (({ does: "bind" } & Spotted) | { does: "return" | "evaluate" });

export interface Spotted {
  name: string;
  cell?: number;
  line: number;
}

export const UNKNOWN: Expression = { is: "other", parts: [] };

/** Longer lines and files are generated. */
const LONG_LINE = /^.{10000}.*/gm;
const LONGEST_TEXT = 500_000;

/** With the same line numbers. */
export function handWritten(text: string): string {
  return text
    .slice(0, LONGEST_TEXT)
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(LONG_LINE, "");
}

/** Without comments, and the marks that the parser leaves at an error. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!child.type.isSkipped && !child.type.isError) children.push(child);
  }
  return children;
}

/** The runs of nodes between the separators. */
export function splitAt(separator: string, nodes: SyntaxNode[]): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) runs.push([]);
    else runs.at(-1)!.push(node);
  }
  return runs;
}

/** Reads the nodes of one text. */
export class SourceText {
  private readonly lineStarts: number[];

  constructor(
    private readonly text: string,
    private readonly firstLine = 1,
  ) {
    this.lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  of(node: SyntaxNode | null | undefined): string {
    return node ? this.text.slice(node.from, node.to) : "";
  }

  lineOf({ from }: SyntaxNode): number {
    return this.lineStarts.findLastIndex((start) => start <= from) + this.firstLine;
  }
}
