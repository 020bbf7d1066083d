/** LangChain is two sets of classes, for `require` and for `import`, and a graph's models and tools may be of the other set. */
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { usesImport } from "../../loading/import-entry";
import type { ModelLibraries } from "../../loading/libraries";

const CHAT_MODELS = /[\\/]core[\\/]dist[\\/]language_models[\\/]chat_models\.cjs$/;
const TOOLS = /[\\/]core[\\/]dist[\\/]tools[\\/]index\.cjs$/;
/** `initChatModel`, which gets every provider by `import()`. */
const MODELS_BY_NAME = /[\\/]langchain[\\/]dist[\\/]chat_models[\\/]universal\.cjs$/;

const require = createRequire(__filename);

interface Copies {
  /** The prototypes of the `BaseChatModel`s. */
  bases: BaseChatModel[];
  tools: ModelLibraries["tools"][];
}

/** All that may be in use. The modules take too long to load without a reason. */
export async function copiesInUse({ chat, tools }: ModelLibraries): Promise<Copies> {
  const loaded = Object.keys(require.cache).filter((path) => path.endsWith(".cjs"));
  async function copiesOf<Module>(own: Module, file: RegExp, isImported: boolean): Promise<Module[]> {
    const paths = loaded.filter((path) => file.test(path));
    const copies: Module[] = [own, ...paths.map((path) => require(path))];
    for (const path of isImported ? paths : [])
      copies.push(await import(pathToFileURL(path.replace(/\.cjs$/, ".js")).href));
    return copies;
  }
  const chats = await copiesOf(chat, CHAT_MODELS, usesImport() || loaded.some((path) => MODELS_BY_NAME.test(path)));
  return {
    bases: chats.map(({ BaseChatModel }) => BaseChatModel.prototype),
    tools: await copiesOf(tools, TOOLS, usesImport()),
  };
}
