/**
 * Writes the arguments of a statement's calls anew, as expressions that can stand before the statement and have no side
 * effect. Parameters and local variables are replaced by what they are given.
 */
import ts from "typescript";
import { calledBy, invokedBy } from "./effects";
import { functionOf, lookUp, type Variable, variableOf } from "./scopes";
import { bare, calleeOf, type FunctionNode, isAssignment, nodesIn, outsideFunctions, rootOf } from "./syntax";

/** Expressions get a `Peek` under this name. */
const PEEK = "__peek";
/** It throws when it is reached. */
const UNKNOWN = `${PEEK}.unknown()`;
const MAX_DEPTH = 40;
const MAX_CALLS = 8;
const MAX_LENGTH = 100_000;

const PURE_CLASSES = /^(?:\w*Message|Date|Document)$/;
const PURE_FUNCTIONS = /^(?:String|Number|Boolean|parseInt|parseFloat|uuid\w*|v4|randomUUID)$/;
const PURE_METHODS =
  /^(?:trim\w*|to(?:Lower|Upper)Case|to(?:ISO)?String|join|slice|split|concat|at|repeat|replace(?:All)?|entries|values|keys|stringify|now|randomUUID)$/;

/** The parameters of the functions that have been entered, and under a class the object that is its `this`. */
type Given = Map<ts.Node, string>;

class Writer {
  private depth = 0;

  constructor(private readonly step: ts.Node) {}

  /** A `PeekedCall` for each call within `node`. */
  callsIn(node: ts.Node, given: Given, entered: Set<ts.Node>): string[] {
    return outsideFunctions(node).flatMap((call) => {
      if (!ts.isCallExpression(call) && !ts.isNewExpression(call)) return [];
      const [receiver, [input, config] = []] = [invokedBy(call), call.arguments];
      if (receiver && input) {
        const first = calleeOf(call).name === "batch" ? "[0]" : "";
        const parts = [this.maker(receiver, given), this.write(input, given) + first, this.write(config, given)];
        return [`[${parts.map((part) => `() => (${part})`).join(", ")}]`];
      }
      return calledBy(call).flatMap((fn) => {
        if (entered.has(fn)) return [];
        entered.add(fn);
        return this.callsIn(fn.body, this.entering(fn, call, given), entered);
      });
    });
  }

  private entering(fn: FunctionNode, call: ts.CallExpression | ts.NewExpression, given: Given): Given {
    const { name, receiver } = calleeOf(call);
    const values =
      functionOf(call.expression) === fn
        ? fn.parameters.map(({ initializer }, index) => this.write(call.arguments?.[index] ?? initializer, given))
        : /^(?:forEach|map|flatMap)$/.test(name)
          ? [`${this.write(receiver, given)}[0]`, "0"]
          : [];
    const entered = new Map([
      ...given,
      ...fn.parameters.map((each, index) => [each, values[index] ?? UNKNOWN] as const),
    ]);
    return receiver && ts.isClassLike(fn.parent) ? entered.set(fn.parent, this.write(receiver, given)) : entered;
  }

  /** The graph, or else the builder or the function that it would come from. */
  private maker(node: ts.Expression, given: Given): string {
    const value = bare(node);
    if (ts.isCallExpression(value)) return this.maker(calleeOf(value).receiver ?? value.expression, given);
    const variable = ts.isIdentifier(value) ? variableOf(value) : undefined;
    const { initializer } = (variable?.declaration ?? {}) as { initializer?: ts.Expression };
    const isMade = variable && initializer && !this.isInSight(variable) && ts.isCallExpression(bare(initializer));
    return isMade && this.depth++ < MAX_DEPTH ? this.maker(initializer, given) : this.write(value, given);
  }

  private write(node: ts.Node | undefined, given: Given): string {
    if (!node) return "undefined";
    this.depth++;
    const text = this.depth < MAX_DEPTH && this.textOf(ts.isExpression(node) ? bare(node) : node, given);
    this.depth--;
    return text && text.length < MAX_LENGTH ? text : UNKNOWN;
  }

  private textOf(node: ts.Node, given: Given): string | undefined {
    const write = (part: ts.Node | undefined): string => this.write(part, given);
    const list = (parts: readonly ts.Node[] = []): string => parts.map(write).join(", ");
    if (ts.isStringLiteralLike(node)) return quoted(node.text);
    if (ts.isLiteralExpression(node) || /^(?:true|false|null)$/.test(ts.tokenToString(node.kind) ?? ""))
      return `(${node.getText()})`;
    if (ts.isIdentifier(node)) return this.variable(node, given);
    if (ts.isTemplateExpression(node)) {
      const spans = node.templateSpans.map((span) => `${write(span.expression)}, ${quoted(span.literal.text)}`);
      return `${quoted(node.head.text)}.concat(${spans.join(", ")})`;
    }
    if (ts.isArrayLiteralExpression(node)) return `[${list(node.elements)}]`;
    if (ts.isObjectLiteralExpression(node)) return `({ ${list(node.properties)} })`;
    if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) return `...${write(node.expression)}`;
    if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)) {
      const key = ts.isComputedPropertyName(node.name) ? `[${write(node.name.expression)}]` : node.name.getText();
      // A getter, so that a config is of use though one of its members is unknown.
      return `get ${key}() { return ${write(ts.isPropertyAssignment(node) ? node.initializer : node.name)}; }`;
    }
    if (ts.isObjectLiteralElement(node)) return "...{}";
    if (node.kind === ts.SyntaxKind.ThisKeyword) return given.get(ts.findAncestor(node, ts.isClassLike) ?? node);
    // A `#name` outside of its class is a syntax error.
    if (ts.isPropertyAccessExpression(node))
      return ts.isIdentifier(node.name) ? `${write(node.expression)}?.${node.name.text}` : undefined;
    if (ts.isElementAccessExpression(node)) return `${write(node.expression)}?.[${write(node.argumentExpression)}]`;
    if (ts.isConditionalExpression(node))
      return `(${write(node.condition)} ? ${write(node.whenTrue)} : ${write(node.whenFalse)})`;
    if (ts.isBinaryExpression(node) && !isAssignment(node)) {
      return `(${write(node.left)} ${node.operatorToken.getText()} ${write(node.right)})`;
    }
    if (ts.isPrefixUnaryExpression(node) && /^[-!](?!-)/.test(node.getText()))
      return `(${node.getText()[0]}${write(node.operand)})`;
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;

    const { name, receiver } = calleeOf(node);
    if (ts.isNewExpression(node)) {
      return PURE_CLASSES.test(name) ? `(new (${write(node.expression)})(${list(node.arguments)}))` : undefined;
    }
    const fn = functionOf(node.expression);
    if (fn) return this.result(fn, this.entering(fn, node, given));
    return (receiver ? PURE_METHODS : PURE_FUNCTIONS).test(name)
      ? `${write(node.expression)}(${list(node.arguments)})`
      : undefined;
  }

  /** Of a function that does nothing but declare and return. */
  private result({ body }: FunctionNode, given: Given): string | undefined {
    if (!ts.isBlock(body)) return this.write(body, given);
    const last = body.statements.find((each) => !ts.isVariableStatement(each));
    return last && ts.isReturnStatement(last) ? this.write(last.expression, given) : undefined;
  }

  private isInSight({ name, declaration }: Variable): boolean {
    const isOwn = ts.findAncestor(declaration, (node) => node === this.step);
    return !isOwn && lookUp(name.split("@")[0]!, this.step.parent)?.name === name;
  }

  private variable(identifier: ts.Identifier, given: Given): string | undefined {
    const variable = variableOf(identifier);
    if (!variable) return identifier.text === "arguments" ? undefined : identifier.text;
    const declared = (): string => this.declared(variable.declaration, given);
    const value = this.isInSight(variable)
      ? `(${PEEK}.has(${quoted(variable.name)}) ? ${identifier.text} : ${ts.isVariableDeclaration(variable.declaration) && isConst(variable.declaration) ? declared() : UNKNOWN})`
      : declared();
    return this.changed(value, identifier, given);
  }

  private declared(node: ts.Node, given: Given): string {
    if (ts.isParameter(node)) return given.get(node) ?? UNKNOWN;
    if (ts.isBindingElement(node) && !node.dotDotDotToken) {
      const index = (node.parent.elements as readonly ts.Node[]).indexOf(node);
      const key = ts.isArrayBindingPattern(node.parent) ? index : quoted((node.propertyName ?? node.name).getText());
      return `(${this.declared(node.parent.parent, given)}[${key}] ?? ${this.write(node.initializer, given)})`;
    }
    if (!ts.isVariableDeclaration(node)) return UNKNOWN;
    const loop = node.parent.parent;
    if (ts.isForOfStatement(loop)) return `${PEEK}.first(${this.write(loop.expression, given)})`;
    return node.initializer ? this.write(node.initializer, given) : UNKNOWN;
  }

  /** With what the statements before the identifier do to its variable, as `history.push(question)`. */
  private changed(value: string, identifier: ts.Identifier, given: Given): string {
    const means = (node: ts.Expression): boolean => {
      const root = rootOf(node);
      return root?.text === identifier.text && variableOf(root) === variableOf(identifier);
    };
    const earlier: ts.Node[] = [];
    for (let at: ts.Node = identifier; at !== this.step && !ts.isSourceFile(at); at = at.parent) {
      if (ts.isBlock(at.parent)) earlier.unshift(...at.parent.statements.filter(({ pos }) => pos < at.pos));
    }
    return earlier
      .flatMap((statement) => nodesIn(statement))
      .reduce((before, node) => {
        if (isAssignment(node) && means(node.left)) {
          const isPlain = node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
          if (isPlain && ts.isIdentifier(node.left)) return this.write(node.right, given);
          const isMember = isPlain && ts.isPropertyAccessExpression(node.left) && ts.isIdentifier(node.left.expression);
          return isMember
            ? `({ ...${before}, ${(node.left as ts.PropertyAccessExpression).name.text}: ${this.write(node.right, given)} })`
            : UNKNOWN;
        }
        if (!ts.isCallExpression(node)) return before;
        const { name, receiver } = calleeOf(node);
        if (name !== "push" || !receiver || !means(receiver)) return before;
        const items = node.arguments.map((item) => this.write(item, given)).join(", ");
        if (ts.isIdentifier(receiver)) return `[...${before}, ${items}]`;
        const key =
          ts.isPropertyAccessExpression(receiver) && ts.isIdentifier(receiver.expression) && receiver.name.text;
        return key ? `({ ...${before}, ${key}: [...${before}.${key}, ${items}] })` : UNKNOWN;
      }, value);
  }
}

const isConst = ({ parent }: ts.VariableDeclaration): boolean => (parent.flags & ts.NodeFlags.Const) !== 0;

/** On one line, for JavaScript too. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);

/** The text of a function that gives the statement's `PeekedCall`s, if it has any. */
export function callsOf(step: ts.Node): string | undefined {
  const calls = new Writer(step).callsIn(step, new Map(), new Set()).slice(0, MAX_CALLS);
  return calls.length > 0 ? `(${PEEK}) => [${calls.join(", ")}]` : undefined;
}
