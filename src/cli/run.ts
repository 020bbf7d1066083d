/** `run` and `continue`: a graph runs to its next stop. */
import { relative, resolve } from "node:path";
import type { Finding } from "../protocol/client/findings";
import type { HistoryEntry } from "../protocol/client/history";
import type { State } from "../protocol/client/views";
import { END, START } from "../protocol/names";
import type { JsonObject } from "../protocol/values";
import { chosenThread } from "../session/digest/choice";
import { digestErrors } from "../session/digest/errors";
import { perform } from "../session/operations";
import { processLink } from "../session/targets/runner-process";
import { continueThread, placeBefore } from "../session/unattended/continue";
import { Unattended } from "../session/unattended/unattended";
import { withFlags } from "./flag-wording";
import { jsonFlags, objectsOf } from "./json-flags";
import { launchOf, type LoadOptions } from "./launch-options";
import { StandardInput } from "./prompts";
import { folderOf, hasStore, withStore, type StoreOptions } from "./stores";
import { print, warn } from "./terminal";

interface TurnOptions extends Omit<LoadOptions, "cwd">, StoreOptions {
  recursionLimit?: number;
  context?: string;
  configurable?: string;
  json?: boolean;
}

export async function run(graph: string, options: TurnOptions & { input: string; thread?: string }): Promise<void> {
  const { thread: threadId, storage, recursionLimit } = options;
  const { input = null, ...settings } = await jsonFlags(options, "input", "context", "configurable");
  const launch = launchOf(graph, options, { threadId, storage, recursionLimit });
  await toNextStop(options, (turn) => turn.runTurn(launch, input, objectsOf(settings)));
}

export async function goOn(
  id: string,
  options: TurnOptions & Partial<Record<"graph" | "fromStep" | "values" | "answer", string>>,
): Promise<void> {
  const { graph, fromStep, storage, recursionLimit } = options;
  const { answer, ...objects } = await jsonFlags(options, "values", "answer", "context", "configurable");
  const continuation = { answer, ...objectsOf(objects) };
  if (!hasStore(options)) throw digestErrors.nothingStored(folderOf(options));
  const place = await withStore(options, (store) =>
    placeBefore(chosenThread(store, resolve(options.cwd), { id, graph }), fromStep),
  );
  const launch = launchOf(place.graph, options, { storage, recursionLimit });
  await toNextStop(options, (turn) => continueThread(turn, launch, place, continuation));
}

async function toNextStop({ json }: TurnOptions, work: (turn: Unattended) => Promise<void>): Promise<void> {
  const turn = new Unattended(processLink, (event) => {
    const { name, body } = event;
    standardInput.follow(event);
    // Standard output is kept for the result, so that it can be piped.
    if (name === "output") warn(body.category === "console" ? withFlags(body.text) : body.text);
    if (name === "langgraph/checkpoint" && !json) printStep(body);
  });
  const { session } = turn;
  const standardInput = new StandardInput(session.prompts);
  try {
    await work(turn);
    const state = asReturned(await perform(session, "langgraph/state", {}));
    const findings = await turn.findings();
    if (json) print(JSON.stringify(findings.length > 0 ? { ...state, findings } : state));
    else printOutcome(state, session.status().description);
    if (state.error) {
      warn(`${state.error.stack ?? state.error.message}\nThread ${state.threadId} is as it was before the step.\n`);
      process.exitCode = 1;
    }
    findings.forEach(warnOf);
  } finally {
    await turn.close();
    standardInput.close();
  }
}

/** `invoke` leaves out the keys that have only their default. */
function asReturned(state: State): State {
  const { values, unsaved } = state;
  if (!unsaved) return state;
  const written = <Member>(all: Record<string, Member>): Record<string, Member> =>
    Object.fromEntries(Object.entries(all).filter(([key]) => unsaved[key] !== "default"));
  return { ...state, values: written(values as JsonObject), unsaved: written(unsaved) };
}

function printStep({ source, step, graphPath, nodes, summary, next }: HistoryEntry): void {
  if (source === "input" || (graphPath && nodes.length === 0)) return;
  const prefix = graphPath && `${graphPath}/`;
  const ran = nodes.map((name) => prefix + name).join(", ") || (source === "update" ? "edit" : START);
  print(`${String(step).padStart(3)}  ${ran}: ${summary} → ${next.join(", ") || END}`);
}

/** As compilers write it, which terminals and editors make a link of. */
function warnOf({ kind, message, source }: Finding): void {
  const cell = source?.cell === undefined ? "" : `:cell ${source.cell}`;
  const place = source ? `${relative(process.cwd(), source.path)}${cell}:${source.line}: ` : "";
  warn(`${place}warning: ${message} [${kind}]\n`);
}

function printOutcome({ threadId, values, interrupts }: State, description: string): void {
  print(`\n${JSON.stringify(values, null, 2)}\n`);
  for (const { id, node, value } of interrupts)
    print(`${node} asks${interrupts.length > 1 ? ` (interrupt ${id})` : ""}: ${JSON.stringify(value)}`);
  print(`${description} (thread ${threadId})`);
}
