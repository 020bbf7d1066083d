/** Imports the graph's file without the calls that it and the user's other files make. */
import { type Entry, importEntry, valuesOf } from "../import-entry";
import type { Library } from "../library";
import { type Facts, OPENER } from "./facts";
import { installGuards } from "./guards";
import type { Loading } from "./loading";
import { ScriptRun } from "./script-run";

export async function importWithoutCalls(loading: Loading, library: Library | undefined): Promise<Entry> {
  const { entry, format } = loading.request;
  let entryRun: ScriptRun | undefined;
  Reflect.set(globalThis, Symbol.for(OPENER), (file: string, facts: string) => {
    const run = new ScriptRun(loading, file, JSON.parse(facts) as Facts);
    if (file === entry) entryRun ??= run;
    return run;
  });
  await installGuards(library, loading);

  const imported = await importEntry(entry, format);
  const variables = await entryRun?.innerVariables();
  if (!variables) return { ...imported, factories: entryRun?.factories };
  return { exports: {}, locals: valuesOf(variables), names: { ...imported.names, ...variables } };
}
