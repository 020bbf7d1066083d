/** A chain of promises may set something up before it calls the graph, as `connect().then(() => graph.invoke(…))` does. */
import ts from "typescript";
import { isMainWork } from "../script/facts";
import { doingsOf } from "./doings";
import { bare, calleeOf } from "./syntax";

/** The longest start of the statement's chain that is no part of the script's main work, if the rest is. */
export function headOfChain(statement: ts.Node): ts.Expression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  for (let link = bare(statement.expression); ts.isCallExpression(link);) {
    const { name, receiver } = calleeOf(link);
    if (!receiver || !/^(?:then|catch|finally)$/.test(name) || !isMainWork(doingsOf(link))) return undefined;
    if (!isMainWork(doingsOf(receiver))) return receiver;
    link = bare(receiver);
  }
  return undefined;
}
