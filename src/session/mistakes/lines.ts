/** Finds the line of a mistake in the text of the user's code. No stack has it, as nothing threw there. */
import { readText, untilChanged } from "../../project/files";
import { UserError } from "../../protocol/errors";
import type { SourceLocation } from "../../protocol/graph";
import type { LiveTask } from "../run/loop";
import { nodeOf } from "../shapes";

const linesOf = untilChanged((path) =>
  readText(path)
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text, path, line: index + 1 })),
);

const SCRIPT = /\.(py|[cm]?[jt]sx?)$/;
const COMMENT = /^\s*(#|\/\/|\/?\*)/;
/** The end of a signature that has a line for each parameter. */
const GOES_ON = /^\s*[)}\]].*[:{(]\s*$/;

export const RETURN = /\breturn\b/;

const escaped = (name: string): string => name.slice(0, 200).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** In quotes, or as a bare key of an object. */
export function mentionOf(name: string): RegExp {
  return new RegExp(`(["'\`])${escaped(name)}\\1|(?<![\\w.$"'\`])${escaped(name)}\\s*([:,=}]|$)`);
}

export function additionOf(node: string): RegExp {
  return new RegExp(`\\b(addNode|add_node)\\((["'\`])${escaped(node)}\\2`);
}

interface Line {
  text: string;
  path: string;
  line: number;
}

/** The line of the first pattern to match at all, if it points to one. Else the function's first. */
export function lineIn({ loop, task }: LiveTask, ...patterns: RegExp[]): SourceLocation | undefined {
  const source = nodeOf(loop.shape, task.name)?.source;
  if (!source || source.cell !== undefined) return source;
  const body = bodyAt(source);
  const pattern = patterns.find((each) => body.some(({ text }) => each.test(text)));
  const found = pattern && onlyMatch(body, pattern);
  return found && found.line !== source.line ? found : source;
}

export function lineAmong(files: string[], pattern: RegExp): SourceLocation | undefined {
  return onlyMatch(files.filter((path) => SCRIPT.test(path)).flatMap(linesAt), pattern);
}

/** The one line that has the pattern, or of several the one that returns. */
function onlyMatch(lines: Line[], pattern: RegExp): SourceLocation | undefined {
  const matches = lines.filter(({ text }) => pattern.test(text) && !COMMENT.test(text));
  const returning = matches.filter(({ text }) => RETURN.test(text));
  const [only, another] = returning.length > 0 ? returning : matches;
  return only && !another ? { path: only.path, line: only.line } : undefined;
}

/** By indentation, which serves both languages. */
function bodyAt({ path, line }: SourceLocation): Line[] {
  const lines = linesAt(path);
  const depth = (lines[line - 1]?.text ?? "").search(/\S/);
  const isInside = ({ text }: Line): boolean => !text.trim() || text.search(/\S/) > depth || GOES_ON.test(text);
  let end = line;
  while (end < lines.length && isInside(lines[end]!)) end++;
  return lines.slice(line - 1, end).filter(({ text }) => !COMMENT.test(text));
}

function linesAt(path: string): Line[] {
  try {
    return linesOf(path);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
