/** The files that a statement names. A path that is written out counts as a variable does, under a name in quotes. */
import ts from "typescript";
import type { Name } from "../script/facts";
import { namesOf } from "./scopes";
import { bare, nodesIn } from "./syntax";

const IS_PATH = /^\S{0,200}[./]\w+$/;

export function pathsIn(node: ts.Node, enters?: (node: ts.Node) => boolean): Name[] {
  const texts = nodesIn(node, enters).flatMap((each) => (ts.isStringLiteralLike(each) ? each.text : []));
  return texts.filter((text) => IS_PATH.test(text)).map((text) => `"${text.replace(/^\.\//, "")}"`);
}

/** Of a call such as `writeFileSync(path, text)`. */
export function targetOfWrite({ arguments: [path] }: ts.CallExpression): Name[] {
  if (!path) return [];
  const value = bare(path);
  return ts.isIdentifier(value) ? namesOf([value]) : pathsIn(value);
}
