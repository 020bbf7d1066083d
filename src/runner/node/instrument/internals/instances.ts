/** The objects of a class that the process has, which only the inspector can tell. */
import { Session } from "node:inspector";

const SLOT = "langgraph-debugger.instances";

/** The prototypes of its subclasses are among them. A session on its own thread answers at once. */
export function instancesOf<Instance extends object>(prototype: Instance): Instance[] {
  const shared = { prototype, found: [] as Instance[] };
  const slot = `globalThis[Symbol.for("${SLOT}")]`;
  const session = new Session();
  session.connect();
  Reflect.set(globalThis, Symbol.for(SLOT), shared);
  try {
    session.post("Runtime.evaluate", { expression: `${slot}.prototype` }, (_error, evaluated) => {
      session.post("Runtime.queryObjects", { prototypeObjectId: evaluated.result.objectId! }, (_error, queried) => {
        const functionDeclaration = `function () { ${slot}.found = this; }`;
        session.post("Runtime.callFunctionOn", { objectId: queried.objects.objectId, functionDeclaration });
      });
    });
    return shared.found;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
    session.disconnect();
  }
}
