/** What a saved test has in place of the project's secrets, so that its modules can still be imported. */
import { readFile } from "node:fs/promises";
import { SHORTEST_SECRET } from "../../project/redact";
import type { JsonObject } from "../../protocol/values";
import { isCredential } from "../../values/credentials";
import { isObject, mapValues } from "../../values/forms";

const PLACEHOLDER = "placeholder";
/** Clients read these themselves, so the user's code need not name them. */
const READ_BY_CLIENTS = /_API_KEY$|^AZURE_OPENAI_|^OPENAI_API_VERSION$/;
/** With a key, a tracer would try to send the test's run away. */
const TRACING = /^(LANGSMITH|LANGCHAIN)_/;

/** `env` is the runner's. Only names leave it. */
export async function placeholderEnv(env: NodeJS.ProcessEnv, files: string[]): Promise<Record<string, string>> {
  // A file that has been deleted since it was loaded needs no variable.
  const sources = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  const words = new Set(sources.join("\n").match(/\w+/g));
  const needed = Object.entries(env).filter(([name, value]) => {
    if (!value || TRACING.test(name)) return false;
    const isProjects = value !== process.env[name] && name.toUpperCase() !== "PATH";
    return READ_BY_CLIENTS.test(name) || (words.has(name) && (isProjects || isCredential(name)));
  });
  return Object.fromEntries(needed.map(([name, value]) => [name, placeholderFor(value!)]).sort());
}

/** A node may have put a key into the state, in an error's text say. The test's own run then has the placeholder. */
export function withoutCredentials(text: string, env: NodeJS.ProcessEnv): string {
  return Object.entries(env).reduce(
    (rest, [name, value = ""]) =>
      (isCredential(name) || /_KEY$/i.test(name)) && value.length >= SHORTEST_SECRET
        ? rest.replaceAll(value, placeholderFor(value))
        : rest,
    text,
  );
}

/** Of the same form, as the module may parse it. */
function placeholderFor(value: string): string {
  if (/^(true|false)$/i.test(value)) return value;
  if (/^\d+(\.\d+)?$/.test(value)) return "1";
  const scheme = /^([a-z][a-z\d+]*):\/\//.exec(value)?.[1];
  return scheme ? `${scheme}://${PLACEHOLDER}.invalid` : PLACEHOLDER;
}

export function withPlaceholders(settings: JsonObject): JsonObject {
  return mapValues(settings, (value, name) => {
    if (typeof value === "string" && isCredential(name)) return PLACEHOLDER;
    return isObject(value) ? withPlaceholders(value) : value;
  });
}
