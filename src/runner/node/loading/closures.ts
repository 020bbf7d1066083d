/** What a function has closed over, which only the inspector can tell. */
import { Session } from "node:inspector";

const SLOT = "langgraph-debugger.closure";

export interface Closure {
  /** Under any `bind`. */
  target: unknown;
  /** The variables that it can see, innermost first, with a bound `this` among them. */
  scopes: Record<string, unknown>[];
}

export function closureOf(fn: unknown): Closure {
  const hidden = hiddenPropertiesOf(fn);
  if (hidden.has("[[TargetFunction]]")) {
    const { target, scopes } = closureOf(hidden.get("[[TargetFunction]]"));
    return { target, scopes: [{ this: hidden.get("[[BoundThis]]") }, ...scopes] };
  }
  const scopes = (hidden.get("[[Scopes]]") ?? []) as ArrayLike<{ object: Record<string, unknown> }>;
  return { target: fn, scopes: Array.from(scopes, ({ object }) => object) };
}

/** A session on its own thread answers at once. */
function hiddenPropertiesOf(fn: unknown): Map<string, unknown> {
  const found = new Map<string, unknown>();
  const slot = `globalThis[Symbol.for("${SLOT}")]`;
  const session = new Session();
  session.connect();
  Reflect.set(globalThis, Symbol.for(SLOT), { fn, found });
  try {
    let objectId = "";
    session.post("Runtime.evaluate", { expression: `${slot}.fn` }, (_error, reply) => {
      objectId = reply?.result.objectId ?? "";
    });
    session.post("Runtime.getProperties", { objectId, ownProperties: true }, (_error, reply) => {
      for (const { name, value } of reply?.internalProperties ?? []) {
        const functionDeclaration = `function () { ${slot}.found.set("${name}", this); }`;
        if (value?.objectId) session.post("Runtime.callFunctionOn", { objectId: value.objectId, functionDeclaration });
      }
    });
    return found;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
    session.disconnect();
  }
}
