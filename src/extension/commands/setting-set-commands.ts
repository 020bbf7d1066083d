/** Names, renames and deletes the project's sets of settings. */
import { basename } from "node:path";
import type { GivenSettings, SettingSet } from "../../protocol/client/settings";
import { UserError } from "../../protocol/errors";
import { typedJsonText } from "../../protocol/typed-json";
import type { JsonObject } from "../../protocol/values";
import { confirm, inform, plain } from "../notifications";
import { ask, pick } from "../quick-input";
import type { Workbench } from "../workbench";

export async function saveSettingSet({ sessions }: Workbench, given: GivenSettings): Promise<void> {
  const session = sessions.ready;
  // A part that a set lacks stays as it is when the set is used, so an empty one is written too.
  const settings = { context: given.context ?? {}, configurable: given.configurable ?? {} };
  const name = await askForName("A name for these settings. They are kept in the project, without credentials.");
  if (name === undefined) return;
  const save = (replace: boolean): Promise<{ file: string; hidden: string[] }> =>
    session.request("langgraph/saveSettingSet", { ...settings, name, replace });
  const saved = await save(false).catch(async (error: unknown) => {
    if (!(error instanceof UserError && error.code === "name-taken")) throw error;
    const isWanted = await confirm(`Replace the settings "${name}"?`, "A set of that name exists.", "Replace");
    return isWanted ? save(true) : undefined;
  });
  if (!saved) return;
  const leftOut = saved.hidden.length > 0 ? `, without the value of ${saved.hidden.join(", ")}` : "";
  void inform(`Saved "${name}" in ${basename(saved.file)}${leftOut}.`);
}

export async function renameSettingSet(bench: Workbench): Promise<void> {
  const set = await pickSet(bench, "Choose the settings to rename");
  const to = set && (await askForName(`A new name for "${set.name}"`, set.name));
  if (set && to) await bench.sessions.ready.request("langgraph/renameSettingSet", { name: set.name, to });
}

export async function deleteSettingSet(bench: Workbench): Promise<void> {
  const set = await pickSet(bench, "Choose the settings to delete");
  if (set && (await confirm(`Delete the settings "${set.name}"?`, "Threads that ran with them keep them.", "Delete")))
    await bench.sessions.ready.request("langgraph/deleteSettingSet", { name: set.name });
}

async function pickSet({ sessions }: Workbench, placeHolder: string): Promise<SettingSet | undefined> {
  const { sets, problem } = await sessions.ready.request("langgraph/settingSets", {});
  if (problem && sets.length === 0) throw new UserError("bad-config", problem.message, problem.source);
  const items = sets.map((set) => {
    const description = typedJsonText({ ...set.context, ...set.configurable } as JsonObject);
    return { set, label: plain(set.name), description: plain(description.slice(0, 200)) };
  });
  return (await pick(items, { placeHolder }))?.set;
}

async function askForName(prompt: string, value?: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined =>
    text.trim() === "" ? "Enter a name, or press Escape." : undefined;
  return (await ask({ prompt: plain(prompt), value, validateInput }))?.trim();
}
