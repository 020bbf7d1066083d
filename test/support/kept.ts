/** Keeps a store's newest thread, as `threads keep` does. */
import { join } from "node:path";
import { chosenThread } from "../../src/session/digest/choice";
import { keepThread } from "../../src/session/replay/keep";
import { Store } from "../../src/store/store";
import { scratchFolder } from "./dap";

export function kept(storage: string, cwd: string): Promise<string> {
  const store = new Store(storage);
  const file = join(scratchFolder(), "kept.thread.json");
  return keepThread(chosenThread(store, cwd, {}), cwd, file).finally(() => store.close());
}
