/** Finds the lines of an env file that dotenv or python-dotenv would pass over or misread. It never quotes a value. */
import { lineAt } from "./files";

interface Dialect {
  /** Up to the value. */
  name: RegExp;
  /** A whole value in quotes, up to the end of its last line. */
  quoted: RegExp;
  quotes: string;
  ofBadQuote: string;
  /** A `#` begins a comment even with no space before it. */
  cutsAtHash: boolean;
}

const DIALECTS: Record<"node" | "python", Dialect> = {
  node: {
    name: /[^\S\n]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*/y,
    quoted: /(['"`])(?:(?:\\\1|(?!\1)[^])*|[^#\n]*)\1[ \t]*(?:#.*)?$/my,
    quotes: "'\"`",
    ofBadQuote: "so the quote is taken as part of it",
    cutsAtHash: true,
  },
  python: {
    name: /[ \t]*(?:export[ \t]+)?'?([^\s=#']+)'?[ \t]*=[ \t]*/y,
    quoted: /(['"])(?:\\\1|(?!\1)[^])*\1[ \t]*(?:#.*)?$/my,
    quotes: "'\"",
    ofBadQuote: "so it is not set",
    cutsAtHash: false,
  },
};

export function envProblems(path: string, source: string, language: keyof typeof DIALECTS): string[] {
  const { name, quoted, quotes, ofBadQuote, cutsAtHash } = DIALECTS[language];
  const text = source.replace(/\r\n?/g, "\n");
  const problems: string[] = [];
  let offset = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    return match;
  };
  while (offset < text.length) {
    const start = offset;
    const tell = (problem: string): void => void problems.push(`${path}:${lineAt(text, start)}: ${problem}`);
    const variable = take(name)?.[1];
    if (variable !== undefined) take(quoted);
    const rest = take(/[^\n]*\n?/y)![0].trim();
    if (variable === undefined) {
      if (rest && !rest.startsWith("#")) tell("this line sets nothing. Write it as NAME=value, or begin it with #.");
    } else if (rest && quotes.includes(rest[0]!)) {
      tell(`the value of ${variable} does not end with the quote that it begins with, ${ofBadQuote}. Close the quote.`);
    } else if (cutsAtHash && /^[^#]*[^\s#]#/.test(rest)) {
      tell(`the value of ${variable} ends at its #. Put it in quotes to keep the rest.`);
    }
  }
  return problems;
}
