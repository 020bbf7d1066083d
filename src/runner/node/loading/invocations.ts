/** Notices a script that runs its own graph. The run goes ahead, since later lines may need its result. */
import { writeSync } from "node:fs";
import type { SourceLocation } from "../../../protocol/graph";
import { warnings as messages } from "./errors";
import type { Library } from "./library";
import { describeError } from "./locations";

type Method = (this: unknown, ...args: unknown[]) => unknown;

const METHODS = ["invoke", "stream", "streamEvents"] as const;

const userFrame = (): SourceLocation | undefined => describeError(new Error()).source;

/** Watches for the first run in this process. If the debugger's own comes first, there is nothing to say. */
export class ScriptWatch {
  warning?: string;
  /** From then on a warning is too late for the answer to `load`. */
  isLoaded = false;

  constructor(library: Library | undefined, file: string) {
    if (!library) return;
    // CompiledStateGraph extends CompiledGraph, which extends Pregel.
    const compiledGraph: unknown = Object.getPrototypeOf(library.langgraph.CompiledStateGraph.prototype);
    const pregel = Object.getPrototypeOf(compiledGraph) as Record<(typeof METHODS)[number], Method>;
    let isFirst = true;
    const onRun = (): void => {
      if (!isFirst) return;
      isFirst = false;
      // A tracing library may have wrapped a method in the meantime.
      for (const { name, original, watched } of patches) if (pregel[name] === watched) pregel[name] = original;
      const source = userFrame();
      if (source || !this.isLoaded) this.pointOut(messages.invokedAtImport(file, source));
    };
    const patches = METHODS.map((name) => {
      const original = pregel[name];
      pregel[name] = function (...args) {
        onRun();
        return original.apply(this, args);
      };
      return { name, original, watched: pregel[name] };
    });
  }

  private pointOut(warning: string): void {
    this.warning = warning;
    if (this.isLoaded) console.error(warning);
    // The script's run often fails for the very bug that the user has come to debug.
    process.on("unhandledRejection", (error) => console.error(messages.unhandled(describeError(error))));
    process.on("exit", () => {
      const source = userFrame();
      if (source) writeSync(process.stderr.fd, `${messages.exited(source)}\n${warning}\n`);
    });
  }
}
