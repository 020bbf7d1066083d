/** Tells by its text what a statement makes, and whether it is meant for the main script alone. */
import ts from "typescript";
import type { Step } from "../script/facts";
import { runBy } from "./effects";
import { definitionOf, functionOf, importOf, initializerOf } from "./scopes";
import { bare, calleeOf, type FunctionNode, isFunction, nodesIn, outsideFunctions, rootOf } from "./syntax";

type Kind = Step["makes"][number]["kind"];

const MAKES_GRAPH = /^(?:create(?:React|Deep)?Agent|entrypoint)$/;
const MAKES_BUILDER = /^(?:(?:State|Message)?Graph|createSupervisor|createSwarm)$/;
const HOLDS_GRAPH = /^(?:[A-Z]\w*)?(?:Agent|Assistant|[Bb]ot|Graph|Workflow)\w*$/;

export function kindOf(node: ts.Node, seen = new Set<ts.Node>()): Kind | undefined {
  if (seen.has(node)) return undefined;
  seen.add(node);
  const value = ts.isExpression(node) ? bare(node) : node;
  if (isFunction(value)) return resultOf(value, seen) ? "factory" : undefined;
  if (ts.isConditionalExpression(value)) return kindOf(value.whenTrue, seen) ?? kindOf(value.whenFalse, seen);
  if (ts.isIdentifier(value)) {
    const definition = functionOf(value) ?? initializerOf(value);
    return definition && kindOf(definition, seen);
  }
  if (!ts.isCallExpression(value) && !ts.isNewExpression(value)) return undefined;

  const { name, receiver } = calleeOf(value);
  if (MAKES_GRAPH.test(name)) return "graph";
  if (MAKES_BUILDER.test(name)) return "builder";
  const fn = functionOf(value.expression);
  if (fn) return resultOf(fn, seen);
  if (receiver && /^(?:withConfig|add\w+|set\w+Point)$/.test(name)) return kindOf(receiver, seen);
  // Templates and schemas are compiled too, but from an argument that is no object of options.
  const [options] = value.arguments ?? [];
  const takesOptions = !options || /checkpointer|store|interrupt|name|cache/.test(options.getText());
  if (receiver && name === "compile" && (kindOf(receiver, seen) === "builder" || takesOptions)) return "graph";
  const root = rootOf(value.expression);
  return root && /^[.#~]|^@\//.test(importOf(root)?.specifier ?? "") ? "unknown" : undefined;
}

function resultOf(fn: FunctionNode, seen: Set<ts.Node>): Kind | undefined {
  const returned = ts.isBlock(fn.body)
    ? outsideFunctions(fn.body).flatMap((each) => (ts.isReturnStatement(each) && each.expression) || [])
    : [fn.body];
  return returned.map((each) => kindOf(each, seen)).find((kind) => kind === "graph" || kind === "builder");
}

/** As in `const { graph, client } = await setUp()`. */
export function compilesWithin(node: ts.Node): boolean {
  return runBy(node).some((each) => ts.isCallExpression(each) && kindOf(each) === "graph");
}

/** For what another file makes only a name tells. An object of this file's class may hold a graph. */
export function isLikelyGraph(name: string, node: ts.Node): boolean {
  const value = ts.isExpression(node) ? bare(node) : node;
  if (!ts.isNewExpression(value) && !ts.isCallExpression(value)) return false;
  // As in `new Agent()` and `Agent.create()`.
  const maker = calleeOf(value).receiver ?? value.expression;
  const defined = definitionOf(maker);
  if (defined && ts.isClassLike(defined)) {
    return nodesIn(defined).some((each) => ts.isCallExpression(each) && kindOf(each) === "graph");
  }
  const isNamedSo = /^(?:app|agent|workflow)$|graph$/i.test(name) || HOLDS_GRAPH.test(maker.getText());
  return isNamedSo && kindOf(value) === "unknown";
}

const IS_MAIN = [
  /require\.main\s*===?\s*module|module\s*===?\s*require\.main|!\s*module\.parent|import\.meta\.main/,
  /process\.argv\[1\]/,
  /main\w*\(\s*import\.meta/i,
];

export function isMainGuard(node: ts.Node): node is ts.IfStatement {
  if (!ts.isIfStatement(node)) return false;
  const parts = outsideFunctions(node.expression).filter(ts.isIdentifier);
  const meanings = parts.flatMap((part) => functionOf(part) ?? initializerOf(part) ?? []);
  const condition = node.expression.getText();
  const isNegated = /^!(?!\s*module\.parent)/.test(condition) || /argv\[1\]\)*\s*!=|!==?\s*[\w.(]*argv/.test(condition);
  const texts = [condition, ...meanings.map((each) => each.getText())];
  return !isNegated && texts.some((text) => IS_MAIN.some((pattern) => pattern.test(text)));
}
