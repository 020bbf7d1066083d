/** Spots the graphs in a Python file, or in a notebook's cells. */
import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { type Candidate, graphsAmong, mayHaveGraphs } from "./scan";
import { childrenOf, type Expression, handWritten, SourceText, splitAt, type Statement, UNKNOWN } from "./syntax";

/** The others make a cell's text something else than code of the notebook. */
const FOREIGN_CELL = /^\s*%%(?!(?:capture|time|prun)\b)/;
const TIMED = /^([ \t]*)%time[ \t]+/gm;
const MAGIC = /^([ \t]*(?:[\w, ]+=[ \t]*)?)(?:%+[a-z]|!(?!=))(?!.*""")(?:.*\\\n)*.*/gim;
const TOP_LEVEL_START = /(?<!^@.*\n)^(?=[\p{ID_Start}_@])(?!(?:else|elif|except|finally)\b)/mu;
const OWN_ATTRIBUTE = /^self\.\p{ID_Continue}+$/u;
const GIVEN_BY_RUNNER = /^_*(?:config|cfg|runtime)|RunnableConfig|Runtime\b/i;
/** LangChain's older function of that name makes no graph. */
const CLASSIC_AGENT = /\bfrom langchain(?:_classic)?\.agents\S* import (?:\([^)]*|.*)\bcreate_react_agent\b/;

/** A script is one cell. */
export function scanPython(cells: string[]): Candidate[] {
  if (!cells.some(mayHaveGraphs)) return [];
  const statements = cells.flatMap((text, index) => statementsIn(withoutMagics(handWritten(text)), index + 1));
  // Python has no exports. A factory that the file calls itself is only a step towards the graph.
  return graphsAmong(statements, () => true).filter(({ isStep }) => !isStep);
}

/** With the same line numbers, and without the indent that IPython drops from a pasted cell. */
function withoutMagics(text: string): string {
  if (FOREIGN_CELL.test(text)) return "";
  const code = text
    .replace(TIMED, "$1")
    .replace(MAGIC, (magic, start: string) => `${start}None${magic.replace(/[^\n]/g, "")}`);
  const indent = /^[ \t]*(?=[^\s#])/m.exec(code)?.[0];
  return indent ? code.replace(new RegExp(`^${indent}`, "gm"), "") : code;
}

function statementsIn(text: string, cell: number, firstLine = 1): Statement[] {
  const source = new SourceText(text, firstLine);
  const reader = new Reader(source, cell);
  return childrenOf(parser.parse(text).topNode).flatMap((node) => {
    // A bracket that is still open must not swallow the statements below it.
    const pieces = hasError(node) ? source.of(node).split(TOP_LEVEL_START) : [];
    if (pieces.length < 2) return reader.statements(node);
    let line = source.lineOf(node);
    return pieces.flatMap((piece) => {
      const statements = statementsIn(piece, cell, line);
      line += piece.split("\n").length - 1;
      return statements;
    });
  });
}

function hasError(node: SyntaxNode): boolean {
  let isFound = false;
  node.cursor().iterate(({ type }) => !(isFound ||= type.isError));
  return isFound;
}

class Reader {
  constructor(
    private readonly source: SourceText,
    private readonly cell: number,
  ) {}

  statements(node: SyntaxNode): Statement[] {
    const children = childrenOf(node);
    switch (node.name) {
      case "AssignStatement":
        return this.assignment(splitAt("AssignOp", children));
      case "FunctionDefinition":
        return this.bind(node.getChild("VariableName"), this.definition(node));
      case "DecoratedStatement":
        return this.decorated(node);
      case "ReturnStatement":
      case "YieldStatement":
        return [{ does: "return", value: children.length === 2 ? this.expression(children[1]) : UNKNOWN }];
      case "ImportStatement":
        return this.imported(node);
      case "ClassDefinition":
        return this.bind(node.getChild("VariableName"), this.classOf(node));
    }
    if (!/(?:Statement|StatementGroup|Body|MatchClause)$/.test(node.name)) {
      return [{ does: "evaluate", value: this.expression(node) }];
    }
    return children.flatMap((child, at) =>
      node.name === "WithStatement" && children[at - 1]?.name === "as"
        ? this.bind(child, this.expression(children[at - 2]))
        : this.statements(child),
    );
  }

  private bind(target: SyntaxNode | null | undefined, value: Expression): Statement[] {
    if (!target || !this.isVariable(target)) return [{ does: "evaluate", value }];
    return [{ does: "bind", name: this.source.of(target), cell: this.cell, line: this.source.lineOf(target), value }];
  }

  /** An attribute of `self` counts as a variable of its class. */
  private isVariable(node: SyntaxNode): boolean {
    return (
      node.name === "VariableName" || (node.name === "MemberExpression" && OWN_ATTRIBUTE.test(this.source.of(node)))
    );
  }

  private classOf(node: SyntaxNode): Expression {
    const methods = this.statements(node.getChild("Body") ?? node.firstChild!).filter((each) => each.does === "bind");
    const steps = methods.flatMap(({ value }) => (value.is === "function" ? value.body : []));
    const body = [...methods.map((each) => ({ ...each, name: `self.${each.name}` })), ...steps];
    return { is: "function", isClass: true, needsArguments: true, body };
  }

  private assignment(sides: SyntaxNode[][]): Statement[] {
    const values = splitAt(",", sides.at(-1)!);
    return sides.slice(0, -1).flatMap((side) => {
      const targets = splitAt(",", side);
      const isPaired = targets.length === values.length;
      return targets.flatMap(([target], at) => this.bind(target, isPaired ? this.expression(values[at]![0]) : UNKNOWN));
    });
  }

  private imported(node: SyntaxNode): Statement[] {
    const names = node.getChildren("VariableName");
    const agent = names.find((name) => this.source.of(name) === "create_react_agent");
    const isClassic = CLASSIC_AGENT.test(this.source.of(node));
    return agent ? this.bind(agent, isClassic ? { is: "function", body: [], needsArguments: true } : UNKNOWN) : [];
  }

  private decorated(node: SyntaxNode): Statement[] {
    const definition = node.getChild("FunctionDefinition");
    if (!definition) return [];
    const has = (pattern: RegExp): boolean =>
      node.getChildren("Decorator").some((each) => pattern.test(this.source.of(each)));
    const name = definition.getChild("VariableName");
    if (has(/^@(?:\w+\.)*entrypoint\b/)) {
      return this.bind(name, { is: "call", of: { is: "name", name: "entrypoint" }, given: [], text: "()" });
    }
    return has(/^@(?:\w+\.)*(?:tool|task)\b/) ? this.bind(name, UNKNOWN) : this.statements(definition);
  }

  private definition(node: SyntaxNode): Expression {
    const parameters = splitAt(",", childrenOf(node.getChild("ParamList")).slice(1, -1));
    const needsArguments = parameters.some(
      (parts) =>
        parts[0]?.name === "VariableName" &&
        !parts.some(({ name }) => name === "AssignOp") &&
        !parts.some((part) => GIVEN_BY_RUNNER.test(this.source.of(part))),
    );
    const body = node.getChild("Body");
    return { is: "function", body: body ? this.statements(body) : [], needsArguments };
  }

  private expression(node: SyntaxNode | undefined): Expression {
    const children = childrenOf(node);
    const [first, last] = [children[0], children.at(-1)];
    if (node && this.isVariable(node)) return { is: "name", name: this.source.of(node) };
    switch (node?.name) {
      case "MemberExpression":
        if (last?.name === "PropertyName")
          return { is: "member", of: this.expression(first), name: this.source.of(last) };
        // As in `StateGraph[State]`.
        return this.expression(first);
      case "CallExpression": {
        const given = childrenOf(last).map((child) => this.expression(child));
        if (this.source.of(first) === "asyncio.run") return { is: "either", of: given };
        return { is: "call", of: this.expression(first), given, text: this.source.of(last) };
      }
      case "AwaitExpression":
      case "ParenthesizedExpression":
        return this.expression(children[1]);
      case "ConditionalExpression":
        return { is: "either", of: [this.expression(first), this.expression(last)] };
      case "LambdaExpression":
        return UNKNOWN;
      default:
        return { is: "other", parts: children.map((child) => this.expression(child)) };
    }
  }
}
