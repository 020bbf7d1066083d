/** The environment of a saved test: plain settings as they are, and placeholders for credentials. */
import { readFile } from "node:fs/promises";
import type { Project } from "../../project/resolve";
import { HIDDEN } from "../../protocol/names";
import type { RunnerParams } from "../../protocol/runner/methods";
import { mapTexts } from "../credentials/leaves";
import { kindOfVariable } from "../credentials/rules";
import { withoutParts, type Secrets } from "../credentials/secrets";

const SHORTEST_SECRET = 8;
const PLACEHOLDER = "placeholder";
/** Clients read these themselves, so the user's code need not name them. */
const READ_BY_CLIENTS =
  /_API_KEY$|^AZURE_OPENAI_|^OPENAI_API_VERSION$|^AWS_(DEFAULT_)?REGION$|^GOOGLE_CLOUD_(PROJECT|LOCATION)$/;
const READ_BY_COMPUTED_NAME = /(\.env\[|environ\[|environ\.get\(|getenv\()\s*(?!(["'])\w+\2\s*[\]),])/;
/** With a key, a tracer would try to send the test's run away. */
const TRACING = /^(LANGSMITH|LANGCHAIN)_/;
/** The test's own process has these, and those of this machine would not do on another. */
const OF_THE_MACHINE =
  /^(_|(PYTHON|NODE_)?PATH|HOME|USER(NAME|PROFILE)?|LOGNAME|(OLD)?PWD|SHELL|TERM|LANG|CI|TE?MP(DIR)?|HOSTNAME|OS|VIRTUAL_ENV|NODE_OPTIONS|(LOCAL)?APPDATA)$/i;

export async function environmentForTest(
  { env, variables }: Pick<Project, "env" | "variables">,
  files: string[],
  secrets: Secrets,
): Promise<RunnerParams<"writeTest">["env"]> {
  const isNeeded = await needsOf(files);
  const plain: Record<string, string> = {};
  const placeholders: Record<string, string> = {};
  for (const [name, value = ""] of Object.entries(env).sort()) {
    if (TRACING.test(name) || OF_THE_MACHINE.test(name) || !isNeeded(name, value, variables.has(name))) continue;
    const placeholder = placeholderFor(name, value, secrets);
    if (placeholder === undefined) plain[name] = value;
    else placeholders[name] = placeholder;
  }
  // Or the test would ask for them.
  for (const name of secrets.typedVariables) if (!plain[name]) placeholders[name] ??= PLACEHOLDER;
  return { plain, placeholders };
}

/** Variables that nothing seems to read stay out of the file, where one may be a secret that no rule knows. */
async function needsOf(files: string[]): Promise<(name: string, value: string, isProjects: boolean) => boolean> {
  // A file that has been deleted since it was loaded needs no variable.
  const sources = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  const words = new Set(sources.join("\n").match(/\w+/g));
  const computesNames = sources.some((source) => READ_BY_COMPUTED_NAME.test(source));
  return (name, value, isProjects) => {
    if (READ_BY_CLIENTS.test(name) || words.has(name)) return true;
    if (!isProjects) return false;
    // A settings class names its variables in lower case, and without their prefix.
    const fields = [name, ...(words.has("env_prefix") ? [name.slice(name.indexOf("_") + 1)] : [])];
    return (
      fields.some((field) => words.has(field.toLowerCase())) ||
      (computesNames && (kindOfVariable(name, value) !== "unknown" || value.length < SHORTEST_SECRET))
    );
  };
}

/** Of the same form, as the module may parse it. Nothing for a plain setting. */
function placeholderFor(name: string, value: string, secrets: Secrets): string | undefined {
  if (kindOfVariable(name, value) === "credential") {
    const scheme = /^([a-z][a-z\d+]*):\/\//.exec(value)?.[1];
    if (scheme) return `${scheme}://${PLACEHOLDER}.invalid`;
    return /^\d+$/.test(value) ? "1" : value.startsWith("{") ? "{}" : PLACEHOLDER;
  }
  const without = withoutParts(value, PLACEHOLDER);
  if (without !== value) return without;
  return secrets.certain.occurIn(value) ? secrets.certain.replace(value, () => PLACEHOLDER) : undefined;
}

/** A node may have put a key into the state, in an error's text say. The test's own run then has the placeholder. */
export function withPlaceholders<Data>(data: Data, env: NodeJS.ProcessEnv, secrets: Secrets): Data {
  return mapTexts(data, (text) => secrets.certain.replace(text, (label) => forLabels(label, env, secrets)));
}

/** For what was recorded with `[hidden]` or `${NAME}` in place of a credential. */
export function forLabels(text: string, env: NodeJS.ProcessEnv, secrets: Secrets): string {
  const forVariable = (label: string, name: string): string => {
    return placeholderFor(name, env[name] ?? "", secrets) ?? label;
  };
  return text.replaceAll(HIDDEN, PLACEHOLDER).replace(/\$\{(\w+)\}/g, forVariable);
}
