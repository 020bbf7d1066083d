/** From Node 22 on, V8's code for the packages is kept between launches, which takes a third off importing LangGraph. */
import Module from "node:module";
import { cacheFolder } from "../../../protocol/runner/disk-cache";

const { enableCompileCache, flushCompileCache } = Module as {
  enableCompileCache?(folder: string): void;
  flushCompileCache?(): void;
};

/** Gives the function that writes it. Node would do so at the very end, which a runner never reaches. */
export function keepCompiledCode(): () => void {
  const folder = cacheFolder();
  if (folder) enableCompileCache?.(folder);
  return () => flushCompileCache?.();
}
