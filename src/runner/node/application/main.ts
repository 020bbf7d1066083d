/** The runner inside an application's process. The bootloader loads it once it has met LangGraph. */
import Module from "node:module";
import { join } from "node:path";
import { messageOf } from "../../../protocol/errors";
import { HOLDS_VARIABLE } from "../../../protocol/limits";
import type { Pregel } from "../instrument/internals/types";
import { readForeignMaps } from "../loading/foreign-maps";
import { openLibrary, type Library } from "../loading/library";
import { pathOf } from "../loading/locations";
import { keepAtMost } from "../values/live-values";
import { hideAllVariables } from "../values/secret-texts";
import { Calls } from "./calls";
import { Connection } from "./connection";
import { observeCalls } from "./hooks";

/** Node's own way to run a file for `require`. */
export type Evaluate = (module: Module, file: string) => void;

export interface Copy {
  /** Its `dist/`, as a path or a URL. */
  folder: string;
  isCommonJs: boolean;
  /** What a loader has added to its URLs. */
  query: string;
  /** Its main module has been imported, which sets LangChain's `AsyncLocalStorage`. */
  hasStorage: boolean;
  evaluate: Evaluate;
}

/** Values that no checkpoint can rebuild, of the calls that a debugger may run again. */
const KEPT_LIVE_VALUES = 1000;

const BUNDLED =
  "LangChain is bundled into the application's own code, where its graphs cannot be recorded. Keep it out of the bundle. " +
  'For Next.js, put this in next.config: serverExternalPackages: ["@langchain/langgraph", "@langchain/core", "langchain"]';

let calls: Calls | undefined;

function callsAt(address: string): Calls {
  if (calls) return calls;
  const mayHold = Boolean(process.env[HOLDS_VARIABLE]);
  readForeignMaps();
  hideAllVariables();
  keepAtMost(mayHold ? KEPT_LIVE_VALUES : 0);
  return (calls = new Calls(new Connection(address, mayHold), mayHold));
}

export function noteBundle(address: string): void {
  callsAt(address).connection.trouble(BUNDLED);
}

/** It may be called in the midst of the copy's own import, and a script may call its graph right after that. */
export function hookCopy(address: string, { folder, isCommonJs, query, hasStorage, evaluate }: Copy): void {
  const own = callsAt(address);
  const name = `pregel/index.${isCommonJs ? "cjs" : "js"}`;
  const file = join(pathOf(folder)!, name);
  const giveUp = (error: unknown): void =>
    own.connection.trouble(`Calls of the LangGraph in ${folder} are not recorded: ${messageOf(error)}`);
  let library: Promise<Library> | undefined;
  const open = (): Promise<Library> =>
    (library ??= openLibrary(file, isCommonJs ? "commonjs" : "module", file, hasStorage));
  const hook = ({ Pregel }: { Pregel: { prototype: Pregel } }): void => observeCalls(Pregel.prototype, own, open);
  try {
    if (isCommonJs) return hook(Module.createRequire(file)(file));
    // Before Node 20.19 and 22.12, a call that follows the import at once may be missed.
    if (query || !process.features.require_module) return void import(folder + name + query).then(hook).catch(giveUp);
    const module = new Module(file);
    evaluate(module, file);
    hook(module.exports);
  } catch (error) {
    giveUp(error);
  }
}
