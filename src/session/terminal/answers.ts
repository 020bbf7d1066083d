/** The answers that are kept for the session, each under the question that it was for. */
import { readFileSync } from "node:fs";
import type { SourceLocation } from "../../protocol/graph";
import { isAnonymous, variableIn } from "../credentials/rules";

/** A line by its text, since numbers change with each edit. `rank` tells it from lines that look the same. */
interface Line {
  path: string;
  code: string;
  rank: string;
}

export interface Place {
  text: string;
  /** The user's lines that led to the read. */
  lines: Line[];
}

/** The user's code as a load found it. */
export class Code {
  private readonly files = new Map<string, string[][]>();

  constructor(notebook?: { path: string; cells: string[] }) {
    if (notebook) this.files.set(notebook.path, notebook.cells.map(linesOf));
  }

  /** A question that names a variable is the same wherever it is asked. */
  placeOf(text: string, callers: SourceLocation[]): Place {
    return { text, lines: variableIn(text) ? [] : callers.map((caller) => this.lineAt(caller)) };
  }

  has({ path, code }: Line): boolean {
    return this.cellsOf(path).some((lines) => lines.includes(code));
  }

  private lineAt({ path, cell = 1, line }: SourceLocation): Line {
    const cells = this.cellsOf(path);
    const code = cells[cell - 1]?.[line - 1];
    if (code === undefined) return { path, code: "", rank: `${cell}:${line}` };
    const count = (lines: string[]): number => lines.filter((other) => other === code).length;
    const before = count([...cells.slice(0, cell - 1).flat(), ...cells[cell - 1]!.slice(0, line)]);
    return { path, code, rank: `${before}/${count(cells.flat())}` };
  }

  private cellsOf(path: string): string[][] {
    if (!this.files.has(path)) this.files.set(path, readLines(path));
    return this.files.get(path)!;
  }
}

export class Answers {
  private readonly kept = new Map<string, { place: Place; texts: string[] }>();

  /** The answers in the order given, to add to: a loop asks more than once at one place. */
  at(place: Place, code: Code): string[] {
    const key = JSON.stringify(place);
    if (!this.kept.has(key)) this.kept.set(key, { place, texts: this.takeOrphan(place.text, code) ?? [] });
    return this.kept.get(key)!.texts;
  }

  /** The line that asks may have been edited. Its answers follow it if the question's own words say what they are. */
  private takeOrphan(text: string, code: Code): string[] | undefined {
    const [only, ...others] = [...this.kept].filter(([, { place }]) => place.text === text);
    if (!only || others.length > 0 || isAnonymous(text)) return undefined;
    const [key, { place, texts }] = only;
    if (place.lines.every((line) => code.has(line))) return undefined;
    this.kept.delete(key);
    return texts;
  }
}

function linesOf(source: string): string[] {
  return source.split(/\r\n?|\n/).map((line) => line.trim());
}

function readLines(path: string): string[][] {
  try {
    return [linesOf(readFileSync(path, "utf8"))];
  } catch {
    // It has been deleted since it was loaded.
    return [];
  }
}
