/** The lines that a function takes up in its file. A runtime knows only where one begins. */
import { parser as scriptParser } from "@lezer/javascript";
import { parser as pythonParser } from "@lezer/python";
import type { SourceLocation } from "../protocol/graph";
import { readText, untilChanged } from "./files";
import { isPython } from "./graph-place";
import { handWritten, SourceText } from "./syntax";

export interface Lines {
  first: number;
  last: number;
}

interface Definition extends Lines {
  parameters: { line: number; column: number };
}

const definitionsIn = untilChanged((path): Definition[] => {
  const text = handWritten(readText(path));
  const source = new SourceText(text);
  const parser = isPython(path) ? pythonParser : scriptParser.configure({ dialect: /x$/.test(path) ? "ts jsx" : "ts" });
  const definitions: Definition[] = [];
  parser.parse(text).iterate({
    enter({ name, node }) {
      if (name !== "ParamList" || !node.parent) return;
      const first = source.lineOf(node.parent);
      // A Python block runs on to the next statement.
      const lines = source
        .of(node.parent)
        .replace(/\n[ \t]*#.*/g, "\n")
        .trimEnd()
        .split("\n");
      const parameters = { line: source.lineOf(node), column: node.from - text.lastIndexOf("\n", node.from) };
      definitions.push({ first, last: first + lines.length - 1, parameters });
    },
  });
  return definitions;
});

/** Of the function that a runner has placed there, which is somewhere between its start and its parameters. */
export function functionLines({ path, line, column = 1 }: SourceLocation): Lines | undefined {
  const distance = ({ parameters }: Definition): number =>
    parameters.line === line ? Math.abs(parameters.column - column) : Number.MAX_SAFE_INTEGER;
  return definitionsIn(path)
    .filter(({ first, parameters }) => first <= line && line <= parameters.line)
    .sort((one, other) => distance(one) - distance(other))[0];
}
