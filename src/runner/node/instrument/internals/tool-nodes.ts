/** Tells the nodes that are there to carry out the last message's tool calls. */
import { START } from "../../../../protocol/names";
import { closureOf } from "../../loading/closures";
import { functionLocation } from "../../loading/locations";

/** A prebuilt agent's hooks may read the calls, and have other work too. */
const AGENT_HOOK = /\.(?:before|after)_(?:model|agent)$|^(?:pre|post)_model_hook$/;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*/g;
const INVOKED = /([\w$]+(?:\.[\w$]+)*)\s*\.(?:invoke|stream|batch|with[A-Z]\w*)\(/g;

export function runsTools(name: string, runnable: unknown): boolean {
  if (name === START || AGENT_HOOK.test(name)) return false;
  return partsOf(runnable).some((part) => isToolNode(part) || handlesCalls(part.func ?? part.constructor));
}

export function isPlainToolNode(runnable: unknown): boolean {
  return partsOf(runnable).some(isToolNode);
}

/** The runnable, and those that it is a sequence or a wrapper of. */
function partsOf(runnable: unknown): Record<string, unknown>[] {
  const part = Object(runnable) as Record<string, unknown>;
  if (typeof part.invoke !== "function" || part.lg_is_pregel) return [];
  return [part, ...[part.bound, part.runnable, part.steps].flat().flatMap(partsOf)];
}

/** By name, as `langchain` has a class of its own that it does not export. */
function isToolNode(part: object | null): boolean {
  return part !== null && (part.constructor?.name === "ToolNode" || isToolNode(Object.getPrototypeOf(part) as object));
}

/** For a function or a class of the user's. */
function handlesCalls(fn: unknown): boolean {
  if (typeof fn !== "function" || !/tool_calls|ToolNode|\.(?:invoke|stream|batch)\(|\[native code]/.test(String(fn))) {
    return false;
  }
  if (!functionLocation(fn)) return false;
  const { target, scopes } = closureOf(fn);
  const code = String(target).replace(COMMENT, "");
  if (/\b(?:tool_calls|ToolNode)\b/.test(code)) return true;
  return [...code.matchAll(INVOKED)].some(([, receiver = ""]) => {
    const names = receiver.split(".");
    const scope = scopes.find((variables) => Object.hasOwn(variables, names[0]!));
    // An arrow function's `this` is in no scope, so only the member's name can tell.
    return scope ? partsOf(names.reduce(memberOf, scope)).some(isToolNode) : /^this\..*tools?_?node$/i.test(receiver);
  });
}

/** It calls no getter but those by which a compiled module passes on an export. */
function memberOf(owner: unknown, name: string): unknown {
  const fields = Object(owner) as Record<string, unknown>;
  return Object.hasOwn(fields, "__esModule") ? fields[name] : Object.getOwnPropertyDescriptor(fields, name)?.value;
}
