/** Small questions about TypeScript's syntax tree. */
import ts from "typescript";

export type FunctionNode = ts.FunctionLikeDeclaration & { body: ts.ConciseBody };

export const isFunction = (node: ts.Node): node is FunctionNode =>
  ts.isFunctionLike(node) && "body" in node && !!node.body;

/** Without parentheses, `await`, `void` and what only the type checker reads. */
export function bare(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAwaitExpression(node) ||
    ts.isVoidExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node);
  return isWrapper ? bare(node.expression) : node;
}

/** The `a` of `a.b[0].c()`. */
export function rootOf(node: ts.Expression): ts.Identifier | undefined {
  const at = bare(node);
  if (ts.isIdentifier(at)) return at;
  const goesOn = ts.isPropertyAccessExpression(at) || ts.isElementAccessExpression(at) || ts.isCallExpression(at);
  return goesOn ? rootOf(at.expression) : undefined;
}

/** The last name in what is called, and what it is a method of. */
export function calleeOf(call: ts.CallExpression | ts.NewExpression): { name: string; receiver?: ts.Expression } {
  const callee = bare(call.expression);
  if (ts.isPropertyAccessExpression(callee)) return { name: callee.name.text, receiver: callee.expression };
  return { name: ts.isIdentifier(callee) ? callee.text : "" };
}

export function isAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.AssignmentOperatorToken> {
  const kind = ts.isBinaryExpression(node) ? node.operatorToken.kind : ts.SyntaxKind.Unknown;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** The node and all within it that `enters` lets in, in the order of the source. Types are left out. */
export function nodesIn(node: ts.Node, enters: (node: ts.Node) => boolean = () => true): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (each: ts.Node): void => {
    if (ts.isTypeNode(each) && !ts.isExpressionWithTypeArguments(each)) return;
    found.push(each);
    if (enters(each)) ts.forEachChild(each, visit);
  };
  visit(node);
  return found;
}

export const outsideFunctions = (node: ts.Node): ts.Node[] => nodesIn(node, (each) => !isFunction(each));

export function awaits(node: ts.Node): boolean {
  if (ts.isVariableDeclarationList(node)) return (node.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.AwaitUsing;
  return ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier !== undefined);
}

export function identifiersOf(name: ts.BindingName): ts.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return [...name.elements].flatMap((element) => (ts.isBindingElement(element) ? identifiersOf(element.name) : []));
}

export const hasModifier = (node: ts.Node, kind: ts.SyntaxKind): boolean =>
  ts.canHaveModifiers(node) && (ts.getModifiers(node) ?? []).some((modifier) => modifier.kind === kind);

export const isVar = (node: ts.Node): boolean =>
  ts.isVariableDeclarationList(node) && (node.flags & ts.NodeFlags.BlockScoped) === 0;

/** The specifier of `require("…")` or `import("…")`. */
export function requiredBy(node: ts.Node): string | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const [specifier] = node.arguments;
  const loads = node.expression.kind === ts.SyntaxKind.ImportKeyword || calleeOf(node).name === "require";
  return loads && specifier && ts.isStringLiteralLike(specifier) ? specifier.text : undefined;
}
