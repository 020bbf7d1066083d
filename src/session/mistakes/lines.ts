/** Finds the line of a mistake within its node's function. No stack has it, as nothing threw there. */
import { readText, untilChanged } from "../../project/files";
import { UserError } from "../../protocol/errors";
import type { SourceLocation } from "../../protocol/graph";
import type { LiveTask } from "../run/loop";
import { nodeOf } from "../shapes";

const linesOf = untilChanged((path) => readText(path).split(/\r\n?|\n/));

const COMMENT = /^\s*(#|\/\/|\/?\*)/;
/** The end of a signature that has a line for each parameter. */
const GOES_ON = /^\s*[)}\]].*[:{(]\s*$/;

export const RETURN = /\breturn\b/;

/** In quotes, or as a bare key of an object. */
export function mentionOf(name: string): RegExp {
  const escaped = name.slice(0, 200).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(["'\`])${escaped}\\1|(?<![\\w.$"'\`])${escaped}\\s*([:,=}]|$)`);
}

/** The one line that the first pattern to match at all is on, or of several the one that returns. Else the function's first. */
export function lineIn({ loop, task }: LiveTask, ...patterns: RegExp[]): SourceLocation | undefined {
  const source = nodeOf(loop.shape, task.name)?.source;
  if (!source || source.cell !== undefined) return source;
  const body = bodyAt(source);
  for (const pattern of patterns) {
    const matches = body.filter(({ text }) => pattern.test(text));
    const returning = matches.filter(({ text }) => RETURN.test(text));
    const [only, another] = returning.length > 0 ? returning : matches;
    if (another) break;
    if (only) return only.line === source.line ? source : { path: source.path, line: only.line };
  }
  return source;
}

/** By indentation, which serves both languages. */
function bodyAt({ path, line }: SourceLocation): { text: string; line: number }[] {
  let lines: string[];
  try {
    lines = linesOf(path);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
  const depth = (lines[line - 1] ?? "").search(/\S/);
  const isInside = (text: string): boolean => !text.trim() || text.search(/\S/) > depth || GOES_ON.test(text);
  let end = line;
  while (end < lines.length && isInside(lines[end]!)) end++;
  return lines.slice(line - 1, end).flatMap((text, index) => (COMMENT.test(text) ? [] : { text, line: line + index }));
}
