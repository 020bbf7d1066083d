/** Says where a JSON file is damaged. It never quotes the text, which may hold keys. */
import { printParseErrorCode, visit, type ParseOptions } from "jsonc-parser";
import { UserError } from "./errors";

interface SyntaxProblem {
  line: number;
  problem: string;
}

export const STRICT: ParseOptions = { disallowComments: true };
/** With comments and trailing commas. */
export const RELAXED: ParseOptions = { allowTrailingComma: true };

export const NOT_UTF8 = "this is not UTF-8 text, and must be saved as that";
const BACKSLASH = "a backslash in a text must be written as \\\\";
const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidCharacter: "a tab in a text must be written as \\t",
  UnexpectedEndOfString: 'a text must end on its line, with a line break in it written as \\n and a quote as \\"',
  InvalidSymbol: 'texts and keys take double quotes, a quote in a text is \\", and true, false and null are lower case',
  InvalidCommentToken: "it may have no comments",
};

export function damagedFile(path: string, { line, problem }: SyntaxProblem): UserError {
  return new UserError("bad-config", `${path}:${line}: ${problem}. Correct the file and try again.`, { path, line });
}

/** The text without its BOM. Throws for the first damage. */
export function checkedJsonText(path: string, source: string, dialect = RELAXED): string {
  const text = source.replace(/^\uFEFF/, "");
  const found = syntaxProblemIn(text, dialect);
  if (found) throw damagedFile(path, found);
  return text;
}

function syntaxProblemIn(text: string, dialect: ParseOptions): SyntaxProblem | undefined {
  if (text.includes("\0")) return { line: 1, problem: NOT_UTF8 };
  let first: SyntaxProblem | undefined;
  const onError: Parameters<typeof visit>[1]["onError"] = (code, _offset, _length, line) => {
    const name = printParseErrorCode(code);
    const cause = CAUSES[name] ?? name.replace(/\B(?=[A-Z])/g, " ").toLowerCase();
    first ??= { line: line + 1, problem: `this is not valid JSON (${cause})` };
  };
  try {
    visit(text, { onError }, dialect);
  } catch {
    return { line: 1, problem: "it is nested too deeply" };
  }
  return first;
}
