/** Spots the graphs in TypeScript and JavaScript, under the names that they are exported by. */
import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/javascript";
import { type Candidate, graphsAmong, mayHaveGraphs } from "./scan";
import { childrenOf, type Expression, handWritten, SourceText, splitAt, type Statement, UNKNOWN } from "./syntax";

const GIVEN_BY_RUNNER = /^_*(?:config|cfg|runtime)|^\{|RunnableConfig|Runtime\b/i;
const COMMONJS_EXPORT = /^(?:module\.)?exports\.([^.]+)$/;

export function scanScript(text: string, hasJsx: boolean): Candidate[] {
  if (!mayHaveGraphs(text)) return [];
  const code = handWritten(text);
  const reader = new Reader(new SourceText(code));
  const statements = reader.statements(parseScript(code, hasJsx));
  const { exported } = reader;
  const found = graphsAmong(statements, (name) => exported.has(name));
  // A runner also takes a factory that is not exported, where the file has nothing better.
  return (found.length > 0 ? found : graphsAmong(statements, () => true)).map((graph) => ({
    ...graph,
    name: exported.get(graph.name) ?? graph.name,
  }));
}

export function parseScript(code: string, hasJsx: boolean): SyntaxNode {
  return parser.configure({ dialect: hasJsx ? "ts jsx" : "ts" }).parse(code).topNode;
}

/** By local name. */
export function exportNamesIn(code: string, hasJsx: boolean): Map<string, string> {
  const reader = new Reader(new SourceText(code));
  reader.statements(parseScript(code, hasJsx));
  return reader.exported;
}

class Reader {
  /** Export names by local name. */
  readonly exported = new Map<string, string>();

  constructor(private readonly source: SourceText) {}

  statements(node: SyntaxNode): Statement[] {
    const children = childrenOf(node);
    switch (node.name) {
      case "VariableDeclaration":
        return splitAt(",", children.slice(1)).flatMap((parts) => {
          const [[target] = [], [value] = []] = splitAt("Equals", parts);
          return this.bind(target, this.expression(value));
        });
      case "FunctionDeclaration":
        return this.bind(node.getChild("VariableDefinition"), this.expression(node));
      case "AssignmentExpression":
        return this.assignment(children[0]!, children.at(-1)!);
      case "ExportDeclaration":
        return this.exportOf(node);
      case "ReturnStatement":
        return [{ does: "return", value: this.expression(children[1]) }];
      case "ClassDeclaration":
        return [];
    }
    return /(?:Script|Statement|Block|Clause|SwitchBody)$/.test(node.name)
      ? children.flatMap((child) => this.statements(child))
      : [{ does: "evaluate", value: this.expression(node) }];
  }

  private bind(target: SyntaxNode | null | undefined, value: Expression): Statement[] {
    if (!target?.name.startsWith("Variable")) return [{ does: "evaluate", value }];
    return [{ does: "bind", name: this.source.of(target), line: this.source.lineOf(target), value }];
  }

  private assignment(target: SyntaxNode, value: SyntaxNode): Statement[] {
    const name = COMMONJS_EXPORT.exec(this.source.of(target))?.[1];
    if (name) return this.exportAs(name, value);
    if (this.source.of(target) !== "module.exports") return this.bind(target, this.expression(value));
    if (value.name !== "ObjectExpression") return this.exportAs("default", value);
    return value.getChildren("Property").flatMap((property) => {
      const parts = childrenOf(property);
      return parts[0] ? this.exportAs(this.source.of(parts[0]), parts.at(-1)!) : [];
    });
  }

  private exportOf(node: SyntaxNode): Statement[] {
    const [, first, second] = childrenOf(node);
    if (!first || node.getChild("from")) return [];
    if (first.name === "ExportGroup") {
      return splitAt(",", childrenOf(first).slice(1, -1)).flatMap((parts) =>
        parts[0] ? this.exportAs(this.source.of(parts.at(-1)), parts[0]) : [],
      );
    }
    if (first.name === "default" || first.name === "Equals") return second ? this.exportAs("default", second) : [];
    const statements = this.statements(first);
    for (const statement of statements) if (statement.does === "bind") this.note(statement.name, statement.name);
    return statements;
  }

  private exportAs(name: string, value: SyntaxNode): Statement[] {
    // `export default graph` is another name for a graph, and not another graph.
    const isAlias = value.name === "VariableName" || value.name === "PropertyDefinition";
    this.note(isAlias ? this.source.of(value) : name, name);
    return isAlias ? [] : [{ does: "bind", name, line: this.source.lineOf(value), value: this.expression(value) }];
  }

  private note(local: string, name: string): void {
    if (!this.exported.has(local)) this.exported.set(local, name);
  }

  private definition(node: SyntaxNode): Expression {
    const parameters = childrenOf(node.getChild("ParamList")).filter(({ name }) => name !== "(" && name !== ")");
    const needsArguments = splitAt(",", parameters).some(
      (parts) =>
        parts.length > 0 &&
        !parts.some(({ name }) => ["Equals", "Optional", "Spread"].includes(name)) &&
        !parts.some((part) => GIVEN_BY_RUNNER.test(this.source.of(part))),
    );
    const last = childrenOf(node).at(-1);
    const body: Statement[] =
      last?.name === "Block" ? this.statements(last) : [{ does: "return", value: this.expression(last) }];
    return { is: "function", body, needsArguments };
  }

  private expression(node: SyntaxNode | undefined): Expression {
    const children = childrenOf(node);
    const [first, second] = children;
    switch (node?.name) {
      case "VariableName":
        return { is: "name", name: this.source.of(node) };
      case "MemberExpression":
        return { is: "member", of: this.expression(first), name: this.source.of(node.getChild("PropertyName")) };
      case "CallExpression":
      case "NewExpression": {
        const list = node.getChild("ArgList");
        const of = this.expression(node.name === "NewExpression" ? second : first);
        return {
          is: "call",
          of,
          given: childrenOf(list).map((child) => this.expression(child)),
          text: this.source.of(list),
        };
      }
      case "AwaitExpression":
      case "ParenthesizedExpression":
        return this.expression(second);
      case "InstantiationExpression":
      case "PostfixExpression":
        return this.expression(first);
      case "ConditionalExpression":
        return { is: "either", of: children.slice(1).map((child) => this.expression(child)) };
      case "ArrowFunction":
      case "FunctionExpression":
      case "FunctionDeclaration":
        return this.definition(node);
      case "ClassExpression":
      case "Block":
        return UNKNOWN;
    }
    if (second?.name === "as" || second?.name === "satisfies") return this.expression(first);
    return { is: "other", parts: children.map((child) => this.expression(child)) };
  }
}
