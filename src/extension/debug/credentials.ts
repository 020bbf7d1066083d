/** Asks for the credentials that a reopened turn needs, as the store keeps none. */
import { plain } from "../notifications";
import { ask } from "../quick-input";

export async function askForCredentials(names: string[]): Promise<Record<string, string> | undefined> {
  const entries: [string, string][] = [];
  for (const name of names) {
    const value = await ask({
      title: plain(`Credential for ${name}`),
      prompt: "This turn began with a credential, which was not stored. Enter it to go on.",
      password: true,
      validateInput: (text) => (text === "" ? "Enter its value, or press Escape." : undefined),
    });
    if (value === undefined) return undefined;
    entries.push([name, value]);
  }
  return Object.fromEntries(entries);
}
