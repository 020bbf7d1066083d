/** A flag that takes JSON also takes `@FILE`, and `-` for standard input. */
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { UserError } from "../protocol/errors";
import { readJsonFile } from "../project/sample-input";
import { isTypedObject } from "../protocol/typed-json";
import type { Json, JsonObject } from "../protocol/values";
import { parseInput } from "../session/input";

/** The values of the flags that were given, by their names. */
export async function jsonFlags<Name extends string>(
  options: Partial<Record<NoInfer<Name>, string>>,
  ...names: Name[]
): Promise<Partial<Record<Name, Json>>> {
  const piped = names.filter((name) => options[name] === "-").map((name) => `--${name}`);
  if (piped.length > 1) {
    throw new UserError("bad-flag", `${piped.join(" and ")} cannot share standard input. Give all but one as @FILE.`);
  }
  const values: Partial<Record<Name, Json>> = {};
  for (const name of names) {
    const given = options[name];
    if (given?.startsWith("@")) values[name] = readJsonFile(resolve(given.slice(1)));
    else if (given === "-") values[name] = parseInput(await text(process.stdin), `--${name}`);
    else if (given !== undefined) values[name] = parseArgument(given, `--${name}`);
  }
  return values;
}

export function objectsOf<Name extends string>(values: Partial<Record<Name, Json>>): Partial<Record<Name, JsonObject>> {
  const other = Object.entries(values).find(([, value]) => !isTypedObject(value));
  if (other) throw new UserError("bad-flag", `--${other[0]} must be a JSON object, such as {"key": "value"}.`);
  return values as Partial<Record<Name, JsonObject>>;
}

/** Windows PowerShell and cmd take the double quotes out of an argument that is in single ones. */
function parseArgument(given: string, flag: string): Json {
  try {
    return parseInput(given, flag);
  } catch (error) {
    if (process.platform !== "win32" || given.includes('"') || !(error instanceof UserError)) throw error;
    throw new UserError(error.code, `${error.message} The shell may have removed its quotes: use ${flag} "@FILE".`);
  }
}
