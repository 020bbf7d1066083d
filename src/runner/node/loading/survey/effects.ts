/** What a statement evidently does when it runs, by itself or through the file's functions. */
import ts from "typescript";
import type { Effect } from "../script/facts";
import { functionOf, importOf, initializerOf } from "./scopes";
import { bare, calleeOf, type FunctionNode, nodesIn, outsideFunctions, requiredBy, rootOf } from "./syntax";

/** These call the function that they are given. `addNode` and `tool` only keep it. */
const CALLS_BACK =
  /^(?:then|catch|finally|forEach|map|flatMap|question|on|once|setTimeout|setInterval|setImmediate|nextTick|Promise)$/;
const INVOKES = /^(?:invoke|stream|streamEvents|streamLog|batch)$/;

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

export function lineListenerOf(node: ts.Node): ts.Expression | undefined {
  if (!ts.isCallExpression(node) || calleeOf(node).name !== "on") return undefined;
  const [event, listener] = node.arguments;
  const isForInput = /stdin\.on$/.test(node.expression.getText()) ? /^data$/ : /^line$/;
  return event && ts.isStringLiteralLike(event) && isForInput.test(event.text) ? listener : undefined;
}

export function effectsOf(node: ts.Node): Effect[] {
  if (ts.isForOfStatement(node)) return /^(?:process\.)?stdin$/.test(node.expression.getText()) ? ["terminal"] : [];
  if (!ts.isCallExpression(node)) return [];
  if (invokedBy(node) || calledBy(node).some(isNodeFunction)) return ["call"];
  const root = rootOf(node.expression);
  const packages = root ? packagesBehind(root) : [];
  if (packages.some((name) => PROMPT_PACKAGES.test(name))) return ["terminal"];
  if (packages.some((name) => /^(?:node:)?child_process$|^execa$/.test(name))) return ["shell"];
  if (lineListenerOf(node)) return ["terminal"];
  const callee = bare(node.expression)
    .getText()
    .replace(/\s+|[?!](?=\.)/g, "");
  return EFFECTS.filter(([, pattern]) => pattern.test(callee)).map(([effect]) => effect);
}
