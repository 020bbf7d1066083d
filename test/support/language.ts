/** What differs between the runners in the protocol suite. */
import { join } from "node:path";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { Json } from "../../src/protocol/values";
import { ROOT, scratchFolder, startClient, startDebugger, type Client, type Debugger } from "./dap";

export const FIXTURES = join(ROOT, "test/fixtures");

export interface Language<Started extends Client = Client> {
  name: string;
  extension: string;
  launch: Partial<LaunchAttributes>;
  /** Gives a client that is closed when the test ends. */
  start(): Started;
  /** An expression for the length of a list in the state. */
  lengthOf(key: string): string;
  /** An expression that adds an item to a list in the state. */
  append(key: string): string;
  /** How the language prints `true` and `false`. */
  text(value: boolean): string;
}

export const TYPESCRIPT: Language = {
  name: "TypeScript",
  extension: "ts",
  launch: {},
  start: startClient,
  lengthOf: (key) => `state.${key}.length`,
  append: (key) => `state.${key}.push("X")`,
  text: String,
};

/** For a test of how the processes themselves start or end. */
export const FRESH_TYPESCRIPT: Language<Debugger> = { ...TYPESCRIPT, start: startDebugger };

/** `graph` is a fixture's file and export, as in `traps:endless`. */
export function attributesFor(
  language: Language<Client>,
  graph: string,
  rest: Partial<LaunchAttributes> = {},
): LaunchAttributes {
  const file = graph.replace(":", `.${language.extension}:`);
  return { graph: file, cwd: FIXTURES, ...language.launch, ...rest, storage: rest.storage ?? scratchFolder() };
}

/** Launches a fixture and waits for its first stop, whose reason is `first`. */
export async function debug<Started extends Client>(
  language: Language<Started>,
  graph: string,
  input?: Json,
  rest: Partial<LaunchAttributes> = {},
): Promise<Started & { first: string }> {
  const attributes = attributesFor(language, graph, { input, ...rest });
  const client = language.start();
  return Object.assign(client, { first: (await client.launch(attributes)).reason });
}
