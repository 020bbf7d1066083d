/** The rules for a breakpoint's text, which the session applies and the editor checks as the user types. */
import type { Call } from "./client/calls";
import type { NodePath } from "./client/views";

/** Whether to stop at a visit, counted from 1. Nothing for a text that no visit could meet. */
export function hitTest(text: string): ((visit: number) => boolean) | undefined {
  const [, operator = "==", digits] = /^\s*(===?|=|>=?|<=?|%)?\s*(\d+)\s*$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const count = Number(digits);
  const test = (visit: number): boolean =>
    operator === "%" ? visit % count === 0 : operator.includes(visit === count ? "=" : visit > count ? ">" : "<");
  return [1, count, count + 1].some((visit) => visit > 0 && test(visit)) ? test : undefined;
}

export function hitCountProblem(text = ""): string | undefined {
  return text.trim() && !hitTest(text) ? `"${text}" is no hit count. Write 3, >= 3 or % 3.` : undefined;
}

type CallKind = Call["kind"];

/** A function breakpoint's name for a call, as in `tool:search`. No node has a colon in its name. */
export function callName(kind: CallKind, name = "*"): string {
  return `${kind}:${name}`;
}

export function isCallName(name: string): boolean {
  return /^(tool|model):/.test(name);
}

export function namesCall(names: string[], kind: CallKind, name: string): boolean {
  return names.includes(callName(kind)) || names.includes(callName(kind, name));
}

/** The nodes that may be meant by a name which lacks the subgraphs around it. */
export function pathsEndingIn(name: string, paths: NodePath[]): NodePath[] {
  return paths.filter((path) => path.endsWith(`/${name}`));
}
