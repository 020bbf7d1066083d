/** `run`: one turn of a graph, to its first stop. */
import { relative } from "node:path";
import { distinctFindings, mistakeOf } from "../protocol/client/findings";
import type { Finding, HistoryEntry, State } from "../protocol/client/views";
import { END, START } from "../protocol/names";
import { plainJson } from "../protocol/typed-json";
import type { JsonObject } from "../protocol/values";
import { Debugger } from "../session/debugger";
import { perform } from "../session/operations";
import { processLink } from "../session/targets/runner-process";
import { withFlags } from "./flag-wording";
import { jsonFlags } from "./json-flags";
import { launchOf, type LoadOptions } from "./launch-options";
import { StandardInput } from "./prompts";
import { print, warn } from "./terminal";

export interface RunOptions extends LoadOptions {
  input: string;
  thread?: string;
  storage?: string;
  recursionLimit?: number;
  context?: string;
  configurable?: string;
  json?: boolean;
}

export async function run(graph: string, options: RunOptions): Promise<void> {
  const { thread: threadId, storage, recursionLimit, json } = options;
  const { input = null, context, configurable } = await jsonFlags(options, "input", "context", "configurable");
  // A graph's factory gets the launch's settings, and the turn gets its own with their numbers as typed.
  const typed = { context, configurable } as Record<string, JsonObject>;
  const settings = { recursionLimit, ...plainJson(typed), streamTokens: false };
  const launch = launchOf(graph, options, { threadId, storage, ...settings });
  let onStop: () => void;
  const stopped = new Promise<void>((resolve) => (onStop = resolve));
  const mistakes = new Set<string>();
  const session = new Debugger(processLink, (event) => {
    const { name, body } = event;
    standardInput.follow(event);
    // Standard output is kept for the result, so that it can be piped.
    if (name === "output") warn(body.category === "console" ? withFlags(body.text) : body.text);
    if (name === "langgraph/checkpoint" && !json) printStep(body);
    if (name === "finding") mistakes.add(mistakeOf(body));
    if (name === "stopped" && body.cause === "run") onStop();
  });
  const standardInput = new StandardInput(session.prompts);
  try {
    await perform(session, "launch", launch);
    await perform(session, "configurationDone", {});
    await perform(session, "langgraph/send", { input, ...typed });
    await stopped;
    const state = asReturned(await perform(session, "langgraph/state", {}));
    // The thread has those of its earlier turns too.
    const all = (await perform(session, "langgraph/findings", {})).findings;
    const findings = distinctFindings(all.toReversed())
      .filter((finding) => mistakes.has(mistakeOf(finding)))
      .reverse();
    if (json) print(JSON.stringify(findings.length > 0 ? { ...state, findings } : state));
    else printOutcome(state, session.status().description);
    if (state.error) {
      warn(`${state.error.stack ?? state.error.message}\nThread ${state.threadId} is as it was before the step.\n`);
      process.exitCode = 1;
    }
    findings.forEach(warnOf);
  } finally {
    await session.close();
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
  const ran = nodes.map((name) => prefix + name).join(", ") || START;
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
  for (const { node, value } of interrupts) print(`${node} asks: ${JSON.stringify(value)}`);
  print(`${description} (thread ${threadId})`);
}
