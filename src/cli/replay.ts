/** `replay` and `threads keep`: stored threads as regression tests. */
import { mkdirSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { plainJson } from "../protocol/typed-json";
import type { JsonObject } from "../protocol/values";
import { Debugger } from "../session/debugger";
import { chosenThread } from "../session/digest/choice";
import { digestErrors } from "../session/digest/errors";
import { perform } from "../session/operations";
import { keepThread } from "../session/replay/keep";
import { replayText, titleOf, verdictText } from "../session/replay/report";
import { processLink } from "../session/targets/runner-process";
import { writeWhole } from "../store/threads/disk";
import { withFlags } from "./flag-wording";
import { jsonFlags } from "./json-flags";
import { junitOf } from "./junit";
import { launchOf, type LoadOptions } from "./launch-options";
import { folderOf, hasStore, withStore, type StoreOptions } from "./stores";
import { print, warn } from "./terminal";

interface ReplayOptions extends LoadOptions {
  storage?: string;
  ignore?: string[];
  ignoreText?: string[];
  context?: string;
  configurable?: string;
  junit?: string;
  accept?: boolean;
  json?: boolean;
}

export async function replay(graph: string, threads: string[], options: ReplayOptions): Promise<void> {
  const { storage, ignore, ignoreText, accept, junit, json } = options;
  const settings = plainJson((await jsonFlags(options, "context", "configurable")) as JsonObject);
  const launch = launchOf(graph, options, { storage, ...settings }) as JsonObject;
  const session = new Debugger(processLink, ({ name, body }) => {
    if (name === "output") warn(body.category === "console" ? withFlags(body.text) : body.text);
    if (name === "langgraph/replayed") warn(`[${body.done}/${body.total}] ${titleOf(body)}: ${verdictText(body)}\n`);
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void session.close());
  const results = await perform(session, "langgraph/replay", { launch, threads, ignore, ignoreText, accept });
  print(json ? JSON.stringify(results) : `\n${withFlags(replayText(results.threads))}`);
  if (results.threads.some(({ outcome }) => outcome !== "same")) process.exitCode = 1;
  if (junit === undefined) return;
  mkdirSync(dirname(resolve(junit)), { recursive: true });
  await writeWhole(resolve(junit), [junitOf(graph, results.threads)]);
}

export async function keep(
  graph: string,
  id: string,
  chosen: string | undefined,
  options: StoreOptions & { json?: boolean },
): Promise<void> {
  if (!hasStore(options)) throw digestErrors.nothingStored(folderOf(options));
  const cwd = resolve(options.cwd);
  const file = await withStore(options, (store) =>
    keepThread(chosenThread(store, cwd, { id, graph }), cwd, chosen && resolve(chosen)),
  );
  print(options.json ? JSON.stringify({ file }) : `Kept as ${relative(process.cwd(), file)}.`);
}
