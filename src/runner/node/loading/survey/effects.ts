/** What a statement evidently does when it runs, by itself or through the file's functions. */
import ts from "typescript";
import type { Effect, Name, Step } from "../script/facts";
import { functionOf, importOf, initializerOf, namesOf } from "./scopes";
import {
  bare,
  calleeOf,
  type FunctionNode,
  isAssignment,
  isFunction,
  nodesIn,
  outsideFunctions,
  requiredBy,
  rootOf,
} from "./syntax";

/** These call the function that they are given. `addNode` and `tool` only keep it. */
const CALLS_BACK =
  /^(?:then|catch|finally|forEach|map|flatMap|question|on|once|setTimeout|setInterval|setImmediate|nextTick|Promise)$/;
const INVOKES = /^(?:invoke|stream|streamEvents|streamLog|batch)$/;
const ADDS = /^(?:add|push|unshift|splice|set|put|insert|upsert|register|append|assign$)/;
const READS =
  /^(?:get|has|list|find|search|similarity|to[A-Z]|log$|print|show|display|then$|catch$|finally$|forEach$|map$)/;

const EFFECTS: [Effect, RegExp][] = [
  ["call", /\.(?:(?:completions|messages|responses)\.(?:create|parse)|generateContent\w*)$/],
  ["terminal", /\.question$|^(?:\w+\.)*createInterface$|^(?:process\.)?stdin\.\w+$|^(?:inquirer|readlineSync)\.\w+$/],
  ["look", /\.(?:drawMermaidPng|drawMermaidImage|drawPng)$/],
  ["serve", /\.listen$/],
  ["exit", /^process\.exit$/],
  ["close", /\.(?:close|end|disconnect|destroy|shutdown|quit|dispose|kill|stop)$/],
  ["thread", /\.(?:updateState|deleteThread)$/],
  ["file", /(?:^|\.)(?:writeFile|appendFile|copyFile|rename|unlink|rm|truncate)(?:Sync)?$/],
  ["handle", /(?:^|\.)(?:createWriteStream|openSync)$|^(?:fs\w*\.(?:promises\.)?)open$/],
];
const PROMPT_PACKAGES = /^(?:@inquirer\/|@clack\/|inquirer$|enquirer$|prompts$|prompt-sync$|readline-sync$)/;

/** The file's functions that a call runs, now or soon. */
export function calledBy(node: ts.Node): FunctionNode[] {
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
  const given = CALLS_BACK.test(calleeOf(node).name) ? (node.arguments ?? []) : [];
  return [node.expression, ...given].flatMap((each) => functionOf(each) ?? []);
}

/** The graph, model or tool of a call such as `graph.invoke(…)`. */
export function invokedBy(node: ts.Node): ts.Expression | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const { name, receiver } = calleeOf(node);
  if (!receiver || !INVOKES.test(name)) return undefined;
  // Stores and databases have a `batch` too, and files a `stream`.
  const isOther = name === "batch" ? /store|db|client|sql/i.test(receiver.getText()) : node.arguments.length === 0;
  return isOther && name !== "invoke" ? undefined : receiver;
}

const nodeFunctions = new WeakMap<ts.SourceFile, Set<FunctionNode>>();

/** A node's, a router's or a tool's function, which is for the graph to call. */
function isNodeFunction(fn: FunctionNode): boolean {
  const file = fn.getSourceFile();
  if (!nodeFunctions.has(file)) {
    const calls = nodesIn(file).filter(ts.isCallExpression);
    const adding = calls.filter((call) => /^(?:addNode|addConditionalEdges|tool)$/.test(calleeOf(call).name));
    nodeFunctions.set(
      file,
      new Set(adding.flatMap((call) => call.arguments.flatMap((each) => functionOf(each) ?? []))),
    );
  }
  return nodeFunctions.get(file)!.has(fn);
}

/** All the code that runs with `node`, but for the bodies of nodes. */
export function runBy(node: ts.Node): ts.Node[] {
  const bodies = new Set([node]);
  const found: ts.Node[] = [];
  for (const body of bodies) {
    for (const each of outsideFunctions(body)) {
      found.push(each);
      for (const fn of calledBy(each)) if (!isNodeFunction(fn)) bodies.add(fn.body);
    }
  }
  return found;
}

/** The package that a variable comes from, also through one call, as in `promisify(exec)`. */
function packagesBehind(root: ts.Identifier): string[] {
  const initializer = initializerOf(root);
  const made = initializer && ts.isCallExpression(initializer) ? outsideFunctions(initializer) : [];
  const wraps = made.length > 0 && /^(?:promisify|prompt\w*|)$/i.test(calleeOf(made[0] as ts.CallExpression).name);
  return [root, ...(wraps ? made : [])].flatMap(
    (each) => (ts.isIdentifier(each) ? importOf(each)?.specifier : requiredBy(each)) ?? [],
  );
}

function effectsOf(node: ts.Node): Effect[] {
  if (ts.isForOfStatement(node)) return /^(?:process\.)?stdin$/.test(node.expression.getText()) ? ["terminal"] : [];
  if (!ts.isCallExpression(node)) return [];
  if (invokedBy(node) || calledBy(node).some(isNodeFunction)) return ["call"];
  const root = rootOf(node.expression);
  const packages = root ? packagesBehind(root) : [];
  if (packages.some((name) => PROMPT_PACKAGES.test(name))) return ["terminal"];
  if (packages.some((name) => /^(?:node:)?child_process$|^execa$/.test(name))) return ["shell"];
  const [event] = node.arguments;
  if (calleeOf(node).name === "on" && event && ts.isStringLiteralLike(event) && event.text === "line")
    return ["terminal"];
  const callee = bare(node.expression)
    .getText()
    .replace(/\s+|[?!](?=\.)/g, "");
  return EFFECTS.filter(([, pattern]) => pattern.test(callee)).map(([effect]) => effect);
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
  const call = ts.isExpressionStatement(node) ? node.expression : ts.isArrowFunction(node) && node.body;
  if (!call || ts.isBlock(call)) return [];
  let made = bare(call);
  while (ts.isCallExpression(made) && /^(?:then|catch|finally)$/.test(calleeOf(made).name)) {
    made = bare(calleeOf(made).receiver ?? made.expression);
  }
  if (!ts.isCallExpression(made)) return [];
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

export function doingsOf(node: ts.Node): Pick<Step, "effects" | "invokes" | "writes" | "touches" | "isSetUp"> {
  const nodes = runBy(node);
  return {
    effects: [...new Set(nodes.flatMap(effectsOf))],
    invokes: namesOf(nodes.flatMap((each) => invokedBy(each) ?? []).map(rootOf)),
    writes: namesOf(nodes.flatMap((each) => writtenBy(each) ?? []).flatMap(targetsOf)),
    touches: [...new Set(nodes.flatMap(touchedBy))],
    isSetUp: nodes.some(isSetUp),
  };
}
