/** Knows the nodes and tools that middleware adds to an agent. */
import type { Value } from "../protocol/values";
import { fieldsOf } from "../values/forms";

/** Both languages name a hook's node `Middleware.hook`. */
const HOOK = /.\.((?:before|after)_(?:agent|model))$/;

export type Hook = `${"before" | "after"}_${"agent" | "model"}`;

/** Nothing, for any other node. */
export function hookOf(nodeName: string): Hook | undefined {
  return HOOK.exec(nodeName)?.[1] as Hook | undefined;
}

/** The sub-agent that a tool call asks for. A deep agent has one tool for all of them. */
export function delegateOf(tool: string | undefined, args: Value | undefined): string | undefined {
  const name = tool === "task" ? fieldsOf(args)?.subagent_type : undefined;
  return typeof name === "string" ? name : undefined;
}
