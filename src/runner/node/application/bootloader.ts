/**
 * Every Node process of an application loads this first, so it does nothing until LangGraph is there.
 *
 * Module hooks would cost each process a thread, and meet the application's own. Instead it watches the global in which
 * LangChain keeps its `AsyncLocalStorage`: each copy of LangGraph reads that as it is imported, or at the latest when called.
 */
import type { AsyncLocalStorage } from "node:async_hooks";
import Module from "node:module";
import { ADDRESS_VARIABLE } from "../../../protocol/limits";
import type * as Main from "./main";

const STORAGE = Symbol.for("ls:tracing_async_local_storage");
const IN_LANGGRAPH = /^(.*[\\/]@langchain[\\/]langgraph[\\/]dist[\\/])(.*?)\.(c?js)(\?.*)?$/;
const IN_A_PACKAGE = /^(?:file:|\/|[a-z]:|\\\\).*[\\/]node_modules[\\/]/i;
const FRAMES = 8;
/** A run reads the global all the time, and a stack is slow to take. Importing another copy takes longer than this. */
const LOOK_MS = 50;

function callers(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Object.assign(Error, { stackTraceLimit: FRAMES, prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites });
    const sites = new Error().stack as unknown as NodeJS.CallSite[];
    return sites
      .map((site) => site.getFileName() ?? site.getScriptNameOrSourceURL() ?? "")
      .filter((file) => file !== __filename);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function watchForLangGraph(address: string): void {
  // A loader such as tsx replaces this, and would make a CommonJS copy of an ES module.
  const evaluate = (Module as unknown as { _extensions: Record<string, Main.Evaluate> })._extensions[".js"]!;
  // By a name that the bundler leaves alone.
  const main = (): typeof Main => Module.createRequire(__filename)("./application.js") as typeof Main;
  const seen = new Set<string>();
  // A test may fake the clock later.
  const { uptime } = process;
  const now = (): number => uptime() * 1000;
  let lookedAt = -Infinity;
  let storage: AsyncLocalStorage<unknown> | undefined;

  function look(isSetting: boolean): void {
    lookedAt = now();
    try {
      const files = callers();
      const [, folder, file, extension, query = ""] = files.map((each) => IN_LANGGRAPH.exec(each)).find(Boolean) ?? [];
      if (folder === undefined) {
        if (isSetting && !IN_A_PACKAGE.test(files[0] ?? "")) main().noteBundle(address);
        return;
      }
      if (seen.has(folder + extension + query)) return;
      seen.add(folder + extension + query);
      const hasStorage = storage !== undefined || /^(?:node|index|setup)/.test(file!);
      main().hookCopy(address, { folder, isCommonJs: extension === "cjs", query, hasStorage, evaluate });
    } catch {
      // The application goes on, unrecorded.
    }
  }

  Reflect.defineProperty(globalThis, STORAGE, {
    configurable: true,
    get() {
      if (now() - lookedAt > LOOK_MS) look(false);
      return storage;
    },
    set(given: typeof storage) {
      storage = given;
      look(true);
    },
  });
}

const address = process.env[ADDRESS_VARIABLE];
if (address && !(STORAGE in globalThis)) watchForLangGraph(address);
