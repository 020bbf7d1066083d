/** Names a JavaScript graph by the stack on which it was compiled. Node cannot list what its modules export. */
import { dirname, resolve } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import type { SourceLocation } from "../protocol/graph";
import { isFile, readText } from "./files";
import { exportNamesIn, parseScript } from "./scan-script";
import { handWritten } from "./syntax";

const FUNCTIONS = ["FunctionDeclaration", "FunctionExpression", "ArrowFunction", "MethodDeclaration", "Property"];
const COMPILES = /\.compile\s*\(|\bcreate\w*Agent\s*[(<]|\bentrypoint\s*\(/g;
const CALLS_GRAPH = /\.\s*(?:invoke|stream\w*|batch)$/;
const UNNAMED = "anonymous";

interface Site {
  text: string;
  offset: number;
  node: SyntaxNode;
}

/**
 * The top-level name that it is bound to, directly or through functions that return it. Else the function that compiled
 * it, with a number for all but the last graph there. `frames` begin with the innermost.
 * Those of a graph that was compiled before the runner was there are of its first call.
 */
export function compilePlace(frames: SourceLocation[]): { file: string; name: string } | undefined {
  const known = frames.filter(({ path }) => isFile(path));
  for (const frame of known) {
    const site = siteOf(frame);
    const [fate, around] = [fateOf(site), functionsAround(site.node)[0]];
    if (fate.called) return placeOfName(frame.path, site, fate.called);
    if (!around && fate.name) return placeOfName(frame.path, site, fate.name);
    const returns = new RegExp(`\\breturn\\s+(?:await\\s+)?${fate.name?.replace(/\W/g, "\\$&")}(?![\\w$])`);
    if (!around || !(fate.isReturned || (fate.name && returns.test(textOf(site, around))))) break;
  }
  return known[0] && { file: known[0].path, name: compilerOf(siteOf(known[0])) };
}

/** Under the name that it is exported by, in the file that has it. */
function placeOfName(file: string, site: Site, local: string): { file: string; name: string } {
  for (const declaration of ancestorsOf(site.node).at(-1)!.getChildren("ImportDeclaration")) {
    const variables = [declaration, ...declaration.getChildren("ImportGroup")].flatMap((node) =>
      node.getChildren("VariableDefinition"),
    );
    const variable = variables.find((node) => textOf(site, node) === local);
    const path = resolve(dirname(file), textOf(site, declaration.getChild("String")).slice(1, -1));
    const source = variable && [path, path.replace(/js(x?)$/, "ts$1"), `${path}.ts`, `${path}.js`].find(isFile);
    if (!source) continue;
    const renamed = variable.prevSibling?.name === "as" ? textOf(site, variable.prevSibling.prevSibling) : local;
    return { file: source, name: variable.parent?.name === "ImportGroup" ? renamed : "default" };
  }
  return { file, name: exportNamesIn(site.text, file.endsWith("x")).get(local) ?? local };
}

function siteOf({ path, line, column = 1 }: SourceLocation): Site {
  const text = handWritten(readText(path));
  const lines = text.split("\n", line);
  const own = lines.pop() ?? "";
  const start = lines.reduce((sum, above) => sum + above.length + 1, 0);
  const offset = start + Math.max(own.search(/\S/), Math.min(column, own.length) - 1);
  const node = parseScript(text, path.endsWith("x")).resolveInner(offset, 1);
  // A bundler may put a call's place at its bracket.
  return { text, offset, node: node.name === "(" && node.parent?.name === "ArgList" ? node.parent.parent! : node };
}

function textOf({ text }: Site, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, node.to) : "";
}

function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  return node.parent ? [node, ...ancestorsOf(node.parent)] : [node];
}

function functionsAround(node: SyntaxNode): SyntaxNode[] {
  const hasBody = (each: SyntaxNode): boolean => each.name !== "Property" || each.getChild("ParamList") !== null;
  return ancestorsOf(node).filter((each) => FUNCTIONS.includes(each.name) && hasBody(each));
}

/** What becomes of the value of the call at the site. */
function fateOf(site: Site): { name?: string; isReturned?: boolean; called?: string } {
  for (const node of ancestorsOf(site.node)) {
    switch (node.name) {
      case "ReturnStatement":
      case "ArrowFunction":
        return { isReturned: true };
      case "VariableDeclaration":
        return { name: textOf(site, variableAt(node, site.offset)) };
      case "AssignmentExpression":
        return {
          name: textOf(site, node.firstChild)
            .replace(/^(?:module\.)?exports\./, "")
            .replace(/^module\.exports$/, "default"),
        };
      case "ExportDeclaration":
        return { name: "default" };
      case "MemberExpression":
        if (!CALLS_GRAPH.test(textOf(site, node))) break;
        return node.firstChild?.name === "VariableName" ? { called: textOf(site, node.firstChild) } : {};
      case "ArgList":
      case "ObjectExpression":
      case "ArrayExpression":
      case "PropertyDeclaration":
      case "Block":
        return {};
    }
  }
  return {};
}

function variableAt(declaration: SyntaxNode, offset: number): SyntaxNode | undefined {
  const variables = declaration.getChildren("VariableDefinition");
  return variables.findLast(({ from }) => from <= offset) ?? variables[0];
}

function compilerOf(site: Site): string {
  const scope = functionsAround(site.node).find((each) => nameOf(site, each));
  const { from, to } = scope ?? { from: 0, to: site.text.length };
  const ends = [...site.text.slice(from, to).matchAll(COMPILES)].map((found) => from + found.index + found[0].length);
  const own = ends.findIndex((end) => end > site.offset);
  const name = scope ? nameOf(site, scope) : UNNAMED;
  return own < 0 || own === ends.length - 1 ? name : `${name}#${own + 1}`;
}

function nameOf(site: Site, func: SyntaxNode): string {
  const { parent } = func;
  const own = func.getChild("VariableDefinition") ?? func.getChild("PropertyDefinition");
  const given =
    parent?.name === "VariableDeclaration" ? variableAt(parent, func.from) : parent?.getChild("PropertyDefinition");
  const owner = func.name === "MethodDeclaration" ? parent?.parent?.getChild("VariableDefinition") : undefined;
  const names = [owner, func.name === "ArrowFunction" ? given : (own ?? given)];
  return names
    .map((node) => textOf(site, node))
    .filter(Boolean)
    .join(".");
}
