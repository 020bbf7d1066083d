/** Puts each step under the control of the file's `ScriptRun`. It only inserts text, and no line moves. */
import { decode, encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";
import ts from "typescript";
import { type Facts, HANDLE, nameOf } from "../script/facts";
import { callsOf } from "./arguments";
import { isMainGuard } from "./graphs";
import { type Survey, survey } from "./steps";
import { awaits, hasModifier, isFunction, isVar, outsideFunctions } from "./syntax";

export interface Instrumented {
  facts: Facts;
  text: string;
  /** Makes mappings that lead to `text` lead to the source. */
  toSource: (mappings: string) => string;
}

/** Text that goes around a stretch of the source. */
interface Wrap {
  start: number;
  end: number;
  before: string;
  after: string;
}

const RUN = `${HANDLE}()`;

/** What a pattern can take apart without throwing. */
function blankFor(name: ts.BindingName): string {
  if (ts.isIdentifier(name)) return "undefined";
  const elements = [...name.elements];
  if (ts.isArrayBindingPattern(name)) {
    return `[${elements.map((each) => (ts.isBindingElement(each) ? blankFor(each.name) : "")).join(", ")}]`;
  }
  const nested = name.elements.filter((each) => !ts.isIdentifier(each.name));
  return `{ ${nested.map((each) => `${each.propertyName?.getText()}: ${blankFor(each.name)}`).join(", ")} }`;
}

const hasAwait = (node: ts.Node): boolean => outsideFunctions(node).some(awaits);

/** In a function of its own, a `return` or a `var` would mean something else. */
const staysInPlace = (node: ts.Node): boolean =>
  outsideFunctions(node).some((each) => ts.isReturnStatement(each) || isVar(each));

function wrapOfStep(node: ts.Node, index: number): Wrap {
  const around = (part: ts.Node, before: string, after: string): Wrap => ({
    start: part.getStart(),
    end: part.end,
    before,
    after,
  });
  const head = `${index}, ${callsOf(node) ?? "undefined"}`;
  const call = hasAwait(node) ? `await ${RUN}.runAsync(${head}, async () =>` : `${RUN}.run(${head}, () =>`;
  // The value is in a list, so that a promise is not awaited for the user.
  if (ts.isVariableDeclaration(node))
    return around(node.initializer!, `(${call} [`, `]) ?? [${blankFor(node.name)}])[0]`);
  if (ts.isExportAssignment(node)) return around(node.expression, `(${call} [`, "]))?.[0]");
  if (ts.isExpressionStatement(node)) {
    const { expression } = node;
    // The promise of `void main()` tells when `main` has ended.
    const wrap = around(ts.isVoidExpression(expression) ? expression.expression : expression, `${call} [(`, ")])");
    return { ...wrap, after: node.end === expression.end ? `${wrap.after};` : wrap.after };
  }
  return staysInPlace(node) ? around(node, `if (${RUN}.admits(${head})) { `, " }") : around(node, `${call} { `, " });");
}

/** Not where that would hold up the file's top level, which nothing could then give up. */
function mayAwaitIn(block: ts.Node): boolean {
  const { parent } = block;
  const statement = ts.isIfStatement(parent) || ts.isTryStatement(parent) ? parent : block;
  if (!isFunction(parent) && !staysInPlace(statement)) return hasAwait(statement);
  const fn = ts.findAncestor(parent, isFunction);
  return fn !== undefined && hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
}

function wrapOfChain({ facts }: Survey, head: ts.Node, index: number): Wrap {
  const [first, rest] = facts.blocks[index]!;
  const calls = callsOf(ts.findAncestor(head, ts.isExpressionStatement)!) ?? "undefined";
  return {
    start: head.getStart(),
    end: head.end,
    before: `${RUN}.runAsync(${first}, undefined, async () => [await `,
    after: `]).then((__result) => ${RUN}.admits(${rest}, ${calls}) ? __result?.[0] : ${RUN}.reachEnd(${index}, {}))`,
  };
}

function wrapOfBlock({ facts }: Survey, node: ts.Node, index: number): Wrap[] {
  const steps = facts.blocks[index]!.map((step) => facts.steps[step]!);
  const names = new Set(steps.flatMap(({ binds, makes }) => [...binds, ...makes.map(({ name }) => name)]));
  const variables = [...names].map(nameOf).filter((name) => !name.startsWith("export "));
  const getters = variables.map((name) => `${JSON.stringify(name)}: () => ${name}`).join(", ");

  const { parent } = node;
  const end = `;${mayAwaitIn(node) ? "await " : ""}${RUN}.reachEnd(${index}, { ${getters} });`;
  const wraps: Wrap[] = ts.isBlock(node)
    ? [{ start: node.getStart() + 1, end: node.end - 1, before: "", after: end }]
    : [{ start: node.getStart(), end: node.end, before: "{ ", after: `${end} }` }];
  if (isMainGuard(parent) && parent.thenStatement === node) {
    const { expression } = parent;
    wraps.push({
      start: expression.getStart(),
      end: expression.end,
      before: `${RUN}.leadsToGraph(${index}) || (`,
      after: ")",
    });
  }
  return wraps;
}

export function instrument(file: ts.SourceFile): Instrumented {
  const found = survey(file);
  const { facts, stepNodes, blockNodes } = found;
  // Outer ones first. Of two around the same text, that is the block's.
  const wraps = [
    ...blockNodes.flatMap((node, index) =>
      ts.isExpression(node) ? [wrapOfChain(found, node, index)] : index > 0 ? wrapOfBlock(found, node, index) : [],
    ),
    ...stepNodes.flatMap((node, index) =>
      facts.steps[index]!.isInert || ts.isExpression(node) ? [] : [wrapOfStep(node, index)],
    ),
  ].sort((a, b) => a.start - b.start || b.end - a.end);
  const insertions = [
    ...wraps.map(({ end, after }) => ({ at: end, text: after })).reverse(),
    ...wraps.map(({ start, before }) => ({ at: start, text: before })),
  ].sort((a, b) => a.at - b.at);

  const pieces = insertions.map(({ at, text }, index) => file.text.slice(insertions[index - 1]?.at ?? 0, at) + text);
  const byLine = new Map<number, { character: number; length: number }[]>();
  for (const { at, text } of insertions) {
    const { line, character } = file.getLineAndCharacterOfPosition(at);
    byLine.set(line, [...(byLine.get(line) ?? []), { character, length: text.length }]);
  }
  const moveBack = (segment: SourceMapSegment): SourceMapSegment => {
    if (segment.length === 1) return segment;
    const [generated, source, line, column] = segment;
    const original = (byLine.get(line) ?? []).reduce(
      (at, { character, length }) => (at > character ? Math.max(character, at - length) : at),
      column,
    );
    return [generated, source, line, original];
  };
  return {
    facts,
    text: pieces.join("") + file.text.slice(insertions.at(-1)?.at ?? 0),
    toSource: (mappings) => encode(decode(mappings).map((segments) => segments.map(moveBack))),
  };
}

/** Mappings that lead from each word and sign of a text to itself. */
export function ownMappings(text: string): string {
  const segmentsOf = (line: string, number: number): SourceMapSegment[] =>
    [...line.matchAll(/[\w$]+|\S/g)].map(({ index }) => [index, 0, number, index]);
  return encode(text.split(/\r\n|[\n\r\u2028\u2029]/).map(segmentsOf));
}
