/** Divides a file into the steps that loading can run or leave out. */
import ts from "typescript";
import { type Facts, isMainWork, type Name, nameOf, type Step } from "../script/facts";
import { headOfChain } from "./chains";
import { doingsOf, overwritesBefore, pathsReadBy, touchedByCall } from "./doings";
import { calledBy } from "./effects";
import { compilesWithin, isLikelyGraph, isMainGuard, kindOf } from "./graphs";
import { exportedBy, linksOf } from "./links";
import { declaredBy, functionOf, isReference, namesOf, usedIn } from "./scopes";
import {
  awaits,
  bare,
  calleeOf,
  type FunctionNode,
  isAssignment,
  isFunction,
  nodesIn,
  outsideFunctions,
} from "./syntax";

export interface Survey {
  facts: Facts;
  /** By the index of the step, and of the block. The head of a chain of promises is a block that is an expression. */
  stepNodes: ts.Node[];
  blockNodes: ts.Node[];
}

const MAX_CODE_LENGTH = 200;

function stepsIn(block: ts.Node): ts.Node[] {
  const statements = ts.isSourceFile(block) || ts.isBlock(block) ? [...block.statements] : [block];
  return statements.flatMap((each): ts.Node[] =>
    ts.isVariableStatement(each) ? [...each.declarationList.declarations] : [each],
  );
}

function isInertValue(node: ts.Node): boolean {
  if (ts.isAwaitExpression(node)) return false;
  if (ts.isExpression(node) && bare(node) !== node)
    return isInertValue((node as ts.ParenthesizedExpression).expression);
  if (ts.isObjectLiteralExpression(node)) return node.properties.every(isInertValue);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isInertValue);
  if (ts.isPropertyAssignment(node)) return !ts.isComputedPropertyName(node.name) && isInertValue(node.initializer);
  const isWord = [ts.SyntaxKind.TrueKeyword, ts.SyntaxKind.FalseKeyword, ts.SyntaxKind.NullKeyword].includes(node.kind);
  const isName = ts.isIdentifier(node) || ts.isShorthandPropertyAssignment(node);
  return isWord || isName || ts.isLiteralExpression(node) || isFunction(node) || ts.isClassExpression(node);
}

function isInert(node: ts.Node): boolean {
  if (ts.isVariableDeclaration(node))
    return !node.initializer || (ts.isIdentifier(node.name) && isInertValue(node.initializer));
  const value = exportedBy(node)?.value ?? (ts.isExpressionStatement(node) ? node.expression : undefined);
  return value ? isInertValue(value) : ts.isDeclarationStatement(node) || ts.isEmptyStatement(node);
}

function makesOf(node: ts.Node, binds: Name[]): Step["makes"] {
  const made = (names: Name[], value: ts.Node): Step["makes"] => {
    const kind = kindOf(value) ?? (!isFunction(value) && compilesWithin(value) ? "unknown" : undefined);
    return names.flatMap((name): Step["makes"] => {
      if ((kind ?? "unknown") === "unknown" && isLikelyGraph(nameOf(name), value))
        return [{ name, kind: "unknown", isLikely: true }];
      return kind ? [{ name, kind }] : [];
    });
  };
  if (ts.isFunctionDeclaration(node)) return made(binds, node);
  const value = ts.isVariableDeclaration(node) ? node.initializer : exportedBy(node)?.value;
  if (value) return made(binds, value);
  const assignments = outsideFunctions(node).filter(isAssignment);
  return assignments.flatMap(({ left, right }) => (ts.isIdentifier(left) ? made(namesOf([left]), right) : []));
}

function placeOf(node: ts.Node, start = node.getStart()): Pick<Step, "line" | "column" | "code"> {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const code = file.text.slice(start, Math.min(node.end, start + MAX_CODE_LENGTH)).split(/\r?\n/)[0]!;
  return { line: line + 1, column: character + 1, code };
}

function functionDeclaredBy(node: ts.Node): FunctionNode | undefined {
  const fn = ts.isVariableDeclaration(node) ? node.initializer && bare(node.initializer) : node;
  return fn && isFunction(fn) ? fn : undefined;
}

function stepOf(node: ts.Node): Step {
  const fn = functionDeclaredBy(node);
  const exported = exportedBy(node)?.name ?? (ts.isFunctionDeclaration(node) && !node.name ? "default" : undefined);
  const binds = exported ? [`export ${exported}`] : namesOf(declaredBy(node));
  // What stands under a main guard does not run when the file is imported.
  const running = isMainGuard(node) ? (node.elseStatement ?? node.expression) : node;
  return {
    ...placeOf(ts.isVariableDeclaration(node) ? node.parent.parent : node),
    isInert: isInert(node),
    acts: outsideFunctions(node).some(
      (each) => awaits(each) || (ts.isExpressionStatement(each) && !isAssignment(each.expression) && !isInert(each)),
    ),
    isMainGuard: isMainGuard(node),
    returns: outsideFunctions(node).some(ts.isReturnStatement),
    binds,
    uses: [...usedIn(running), ...pathsReadBy(running)],
    overwritesBefore: fn && overwritesBefore(fn),
    makes: makesOf(running, binds),
    ...doingsOf(running),
  };
}

/** The lists of statements that run when this one does. */
function blocksUnder(node: ts.Node): ts.Node[] {
  if (ts.isBlock(node)) return [node];
  if (ts.isTryStatement(node)) return [node.tryBlock];
  if (ts.isIfStatement(node)) return [node.thenStatement, ...(node.elseStatement ? [node.elseStatement] : [])];
  const functions = new Set(outsideFunctions(node).flatMap(calledBy));
  for (const { body } of functions) {
    if (!ts.isBlock(body)) for (const fn of outsideFunctions(body).flatMap(calledBy)) functions.add(fn);
  }
  return [...functions].filter((fn) => !fn.asteriskToken && ts.isBlock(fn.body)).map((fn) => fn.body);
}

function isDirect(node: ts.Node): boolean {
  if (ts.isTryStatement(node)) return true;
  const calls = outsideFunctions(node).filter(ts.isCallExpression);
  return ts.isExpressionStatement(node) && calls.every((call) => !/^(?:question|on|once)$/.test(calleeOf(call).name));
}

/** It may set something up, and then does the script's main work. */
function preparesWork(steps: Step[]): boolean {
  const last = steps.findLastIndex(isMainWork);
  const changesTop = ({ writes, touches }: Step): boolean =>
    [...writes, ...touches].some((name) => nameOf(name) === name);
  return steps.some(
    (step, at) => at < last && (step.isSetUp || changesTop(step) || steps[last]!.effects.includes("serve")),
  );
}

export function survey(file: ts.SourceFile): Survey {
  const found: Survey = { facts: { steps: [], blocks: [[]], ...linksOf(file) }, stepNodes: [], blockNodes: [file] };
  const { facts, stepNodes, blockNodes } = found;
  const indexes = new Map<ts.Node, number | undefined>();

  function withBlocks(node: ts.Node): Step {
    const step = stepOf(node);
    const opened = step.isInert ? [] : blocksUnder(node).filter((block) => indexOf(block) !== undefined);
    const head = headOfChain(node);
    if (opened.length === 0 && !head) return step;
    const outside = nodesIn(node, (each) => !opened.includes(each) && !ts.isCatchClause(each)).filter(isReference);
    const isOpened = (name: ts.Identifier): boolean => opened.includes(functionOf(name)?.body as ts.Node);
    const uses = namesOf(outside.filter((name) => !isOpened(name)));
    const blocks = [...opened.map((block) => indexOf(block)!), ...(head ? [addChain(head, step)] : [])];
    return { ...step, opens: { blocks, uses, isDirect: isDirect(node) } };
  }

  /** A block of two steps: the head, and the rest of the statement. */
  function addChain(head: ts.Expression, whole: Step): number {
    const first = stepOf(head);
    const link = head.parent as ts.PropertyAccessExpression;
    const statement = ts.findAncestor(head, ts.isExpressionStatement)!;
    const rest = {
      ...whole,
      ...placeOf(statement, link.name.getStart()),
      writes: [],
      touches: [],
      makes: [],
      isSetUp: false,
    };
    facts.blocks.push(add([head, link], [{ ...first, touches: [...first.touches, ...touchedByCall(head)] }, rest]));
    return blockNodes.push(head) - 1;
  }

  function add(nodes: ts.Node[], steps: Step[]): number[] {
    stepNodes.push(...nodes);
    return steps.map((step) => facts.steps.push(step) - 1);
  }

  /** Nothing for a block that has no part in making a graph ready. */
  function indexOf(block: ts.Node): number | undefined {
    if (indexes.has(block)) return indexes.get(block);
    indexes.set(block, undefined);
    const nodes = stepsIn(block);
    const steps = nodes.map(withBlocks);
    const invoked = steps.flatMap((step) => step.invokes);
    const isGraph = ({ name, kind, isLikely = false }: Step["makes"][number]): boolean =>
      kind === "graph" || isLikely || (kind === "unknown" && invoked.includes(name));
    if (!steps.some((step) => step.opens || step.makes.some(isGraph)) && !preparesWork(steps)) return undefined;
    facts.blocks.push(add(nodes, steps));
    indexes.set(block, blockNodes.push(block) - 1);
    return indexes.get(block);
  }

  const nodes = stepsIn(file);
  facts.blocks[0] = add(nodes, nodes.map(withBlocks));
  // The runner may call a factory that no statement does.
  for (const node of nodes) {
    const fn = functionDeclaredBy(node);
    const body = fn && ts.isBlock(fn.body) && kindOf(fn) === "factory" && fn.body;
    if (body && doingsOf(body).effects.some((effect) => effect === "call" || effect === "look")) indexOf(body);
  }
  return found;
}
