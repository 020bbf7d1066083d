/** Both languages in the protocol suite. Fixtures are twins with the same export names. */
import { join } from "node:path";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { Json } from "../../src/protocol/values";
import { ROOT, scratchFolder, startDebugger, type Debugger } from "./dap";
import type { Language } from "./language";
import { PYTHON } from "./python";

export type { Language };

export const FIXTURES = join(ROOT, "test/fixtures");

export const LANGUAGES: Language[] = [
  {
    name: "TypeScript",
    extension: "ts",
    launch: {},
    lengthOf: (key) => `state.${key}.length`,
    append: (key) => `state.${key}.push("X")`,
    text: String,
  },
  PYTHON,
];

/** `graph` is a fixture's file and export, as in `traps:endless`. */
export function attributesFor(
  language: Language,
  graph: string,
  rest: Partial<LaunchAttributes> = {},
): LaunchAttributes {
  const file = graph.replace(":", `.${language.extension}:`);
  return { graph: file, cwd: FIXTURES, ...language.launch, ...rest, storage: rest.storage ?? scratchFolder() };
}

/** Launches a fixture and waits for its first stop, whose reason is `first`. */
export async function debug(
  language: Language,
  graph: string,
  input?: Json,
  rest: Partial<LaunchAttributes> = {},
): Promise<Debugger & { first: string }> {
  const attributes = attributesFor(language, graph, { input, ...rest });
  const client = startDebugger();
  return Object.assign(client, { first: (await client.launch(attributes)).reason });
}
