/** The checkpointer that `checkpointer.path` in langgraph.json names. It is loaded only when its threads are asked for. */
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { messageOf } from "../../../protocol/errors";
import { usesImport } from "./import-entry";

export interface ListedSaver {
  path: string;
  folder: string;
}

/** The export is a checkpointer, a promise of one, or a function that gives either. */
export async function openListedSaver({ path, folder }: ListedSaver): Promise<BaseCheckpointSaver> {
  const [, place = path, name = "default"] = /^(.+\.\w+):(.+)$/.exec(path) ?? [];
  const file = resolve(folder, place);
  try {
    const exports = usesImport() ? await import(pathToFileURL(file).href) : createRequire(file)(file);
    const named: unknown = await (exports as Record<string, unknown>)[name];
    const saver = (typeof named === "function" ? await named() : named) as Partial<BaseCheckpointSaver> | undefined;
    if (typeof saver?.getTuple !== "function") throw new Error(`its export "${name}" gives no checkpointer`);
    return saver as BaseCheckpointSaver;
  } catch (error) {
    throw new Error(`"checkpointer.path" in langgraph.json is "${path}", which failed: ${messageOf(error)}`, {
      cause: error,
    });
  }
}
