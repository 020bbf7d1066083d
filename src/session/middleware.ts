/** The nodes that LangChain's agents make of their middleware's hooks. Both languages name them `Middleware.hook`. */
const HOOK = /.\.((?:before|after)_(?:agent|model))$/;

export type Hook = `${"before" | "after"}_${"agent" | "model"}`;

/** Nothing, for any other node. */
export function hookOf(nodeName: string): Hook | undefined {
  return HOOK.exec(nodeName)?.[1] as Hook | undefined;
}
