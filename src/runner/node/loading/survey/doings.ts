/** Sums up a statement: its effects, and the variables and files that it changes. */
import ts from "typescript";
import type { Effect, Name, Step } from "../script/facts";
import { effectsOf, invokedBy, lineListenerOf, runBy } from "./effects";
import { pathsIn, targetOfWrite } from "./files";
import { functionOf, importOf, initializerOf, isReference, lookUp, namesOf, variableOf } from "./scopes";
import { bare, calleeOf, type FunctionNode, isAssignment, isFunction, nodesIn, requiredBy, rootOf } from "./syntax";

const ADDS = /^(?:add|push|unshift|splice|set|put|insert|upsert|register|append|assign$)/;
const READS =
  /^(?:get|has|list|find|search|similarity|to[A-Z]|log$|print|show|display|then$|catch$|finally$|forEach$|map$)/;

/** A listener hands its line to a node through a variable, as in `rl.on("line", (line) => waiting?.(line))`. */
function fedBy(node: ts.Node): Name[] {
  const listener = lineListenerOf(node);
  const body = listener && functionOf(listener)?.body;
  const isChannel = (name: ts.Identifier): boolean => {
    const [declaration, value] = [variableOf(name)?.declaration, initializerOf(name)];
    if (!declaration || !ts.isVariableDeclaration(declaration)) return false;
    return !(declaration.parent.flags & ts.NodeFlags.Const) || /^(?:\[|\{|new )/.test(value?.getText() ?? "");
  };
  return body ? namesOf(runBy(body).filter(isReference).filter(isChannel)) : [];
}

const writesFile = (node: ts.Node): boolean =>
  effectsOf(node).some((effect) => effect === "file" || effect === "handle");

/** The paths that it names, but for those that it writes to. */
export const pathsReadBy = (node: ts.Node): Name[] => pathsIn(node, (each) => !writesFile(each));

export function overwritesBefore({ body }: FunctionNode): Step["overwritesBefore"] {
  const effects = runBy(body).flatMap(effectsOf);
  const opensAt = effects.findIndex((effect) => effect === "file" || effect === "handle");
  return opensAt < 0 ? undefined : effects.slice(opensAt).find((effect) => effect === "call" || effect === "look");
}

/** Set-up may exit when it fails, and close what it has opened itself. Neither says what the statement is for. */
function isIncidental(effect: Effect, node: ts.Node, statement: ts.Node): boolean {
  if (effect === "exit") {
    const isOnFailure = (each: ts.Node): boolean =>
      ts.isCatchClause(each) ||
      ts.isIfStatement(each) ||
      (ts.isCallExpression(each) && calleeOf(each).name === "catch");
    return ts.findAncestor(node, (each) => (each === statement.parent ? "quit" : isOnFailure(each))) !== undefined;
  }
  const root = effect === "close" && ts.isCallExpression(node) ? rootOf(node) : undefined;
  const variable = root && variableOf(root);
  return !!variable && !ts.isParameter(variable.declaration) && lookUp(root.text, statement.parent) !== variable;
}

function targetsOf(node: ts.Expression): (ts.Identifier | undefined)[] {
  const isPattern = ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node);
  return isPattern ? nodesIn(node).filter(ts.isIdentifier) : [rootOf(node)];
}

/** The expression that a node assigns to or adds to. */
function writtenBy(node: ts.Node): ts.Expression | undefined {
  if (isAssignment(node)) return node.left;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(node.operator)
      ? node.operand
      : undefined;
  }
  if (!ts.isCallExpression(node)) return undefined;
  const { name, receiver } = calleeOf(node);
  return !ADDS.test(name) ? undefined : name === "assign" ? node.arguments[0] : receiver;
}

function touchedBy(node: ts.Node): Name[] {
  if (ts.isCallExpression(node) && writesFile(node)) return targetOfWrite(node);
  const call = ts.isExpressionStatement(node) ? node.expression : ts.isArrowFunction(node) && node.body;
  return !call || ts.isBlock(call) ? [] : touchedByCall(call);
}

/** Of a call whose result is dropped. */
export function touchedByCall(call: ts.Expression): Name[] {
  let made = bare(call);
  while (ts.isCallExpression(made) && /^(?:then|catch|finally)$/.test(calleeOf(made).name)) {
    made = bare(calleeOf(made).receiver ?? made.expression);
  }
  if (!ts.isCallExpression(made) || writesFile(made)) return [];
  const { name, receiver } = calleeOf(made);
  const root = rootOf(made.expression);
  if (READS.test(name) || /^(?:console|process)$/.test(root?.text ?? "")) return [];
  // One function of the user's module may prepare what another one uses.
  const from = root && importOf(root);
  const siblings = from && /^[.#~]|^@\//.test(from.specifier) ? from.names : [];
  const given = made.arguments.map(bare).filter((each) => !ts.isCallExpression(each) && !isFunction(each));
  return [...siblings, ...namesOf([receiver && root, ...given.map(rootOf)])];
}

function isSetUp(node: ts.Node): boolean {
  if (/^process\.env\b/.test(writtenBy(node)?.getText() ?? "")) return true;
  if (ts.isExpressionStatement(node)) return requiredBy(bare(node.expression)) !== undefined;
  if (!ts.isCallExpression(node)) return false;
  const root = rootOf(node.expression);
  const from = requiredBy(node) ?? (root && importOf(root)?.specifier) ?? "";
  return /dotenv/.test(from) || /^(?:loadEnvFile|chdir)$/.test(calleeOf(node).name);
}

export function doingsOf(
  node: ts.Node,
): Pick<Step, "effects" | "callees" | "invokes" | "writes" | "touches" | "isSetUp"> {
  const nodes = runBy(node);
  const effects = nodes.flatMap((each) => effectsOf(each).filter((effect) => !isIncidental(effect, each, node)));
  const fed = effects.includes("call") ? [] : nodes.flatMap(fedBy);
  return {
    effects: [...new Set(effects)],
    callees: namesOf(nodes.filter(ts.isCallExpression).map(rootOf)),
    invokes: namesOf(nodes.flatMap((each) => invokedBy(each) ?? []).map(rootOf)),
    writes: [...namesOf(nodes.flatMap((each) => writtenBy(each) ?? []).flatMap(targetsOf)), ...fed],
    touches: [...new Set(nodes.flatMap(touchedBy))],
    isSetUp: nodes.some(isSetUp),
  };
}
