/** `show`: prints a stored thread, or one of its steps. It runs no user code. */
import { resolve } from "node:path";
import { hidingFor } from "../session/credentials/for-readers";
import { chosenThread } from "../session/digest/choice";
import { digestOf } from "../session/digest/digest";
import { digestErrors } from "../session/digest/errors";
import { outlineOf } from "../session/digest/outline";
import { folderOf, hasStore, withStore, type StoreOptions } from "./stores";
import { print } from "./terminal";

interface ShowOptions extends StoreOptions {
  graph?: string;
  step?: string;
  json?: boolean;
}

export async function show(id: string | undefined, options: ShowOptions): Promise<void> {
  const { graph, step, json } = options;
  if (!hasStore(options)) throw digestErrors.nothingStored(folderOf(options));
  await withStore(options, (store) => {
    const thread = chosenThread(store, resolve(options.cwd), { id, graph });
    print(
      json ? JSON.stringify(outlineOf(thread, step)) : digestOf(thread, step, { hide: hidingFor(thread, options) }),
    );
  });
}
