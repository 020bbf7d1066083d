/** LangChain is two sets of classes, for `require` and for `import`, and a graph's models may be of the other set. */
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { usesImport } from "../../loading/import-entry";
import type { ModelLibraries } from "../../loading/libraries";

const CHAT_MODELS = /[\\/]core[\\/]dist[\\/]language_models[\\/]chat_models\.cjs$/;
/** `initChatModel`, which gets every provider by `import()`. */
const MODELS_BY_NAME = /[\\/]langchain[\\/]dist[\\/]chat_models[\\/]universal\.cjs$/;

/** The prototypes of all `BaseChatModel`s that may be in use. The modules take too long to load without a reason. */
export async function modelBases({ chat }: ModelLibraries): Promise<BaseChatModel[]> {
  const require = createRequire(__filename);
  const loaded = Object.keys(require.cache);
  const paths = loaded.filter((path) => CHAT_MODELS.test(path));
  const copies: ModelLibraries["chat"][] = [chat, ...paths.map((path) => require(path))];
  if (usesImport() || loaded.some((path) => MODELS_BY_NAME.test(path))) {
    for (const path of paths) copies.push(await import(pathToFileURL(path.replace(/\.cjs$/, ".js")).href));
  }
  return copies.map(({ BaseChatModel }) => BaseChatModel.prototype);
}
