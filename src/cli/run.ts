/** `run`: one turn of a graph, to its first stop. */
import { once } from "node:events";
import { END, START } from "../protocol/names";
import type { HistoryEntry, State } from "../protocol/client/views";
import { Breakpoints } from "../session/breakpoints";
import { Controls } from "../session/controls";
import { parseInput } from "../session/input";
import { stateOf } from "../session/inspect/state";
import { Session } from "../session/session";
import { launchOf, type LoadOptions } from "./launch-options";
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
  const input = parseInput(options.input);
  const [context, configurable] = (["context", "configurable"] as const).map((flag) => {
    const text = options[flag];
    return text === undefined ? undefined : parseInput(text, `--${flag}`);
  });
  const settings = { recursionLimit, context, configurable, streamTokens: false };
  const launch = launchOf(graph, options, { input, threadId, storage, ...settings });
  const session = new Session(launch, new Breakpoints());
  // Standard output is kept for the result, so that it can be piped.
  session.on("output", (_category, text) => warn(text));
  if (!json) session.on("langgraph/checkpoint", printStep);
  try {
    await session.open();
    const stopped = once(session, "stopped");
    await new Controls(session).send(input, false);
    await stopped;
    const state = stateOf(session.scene());
    if (json) print(JSON.stringify(state));
    else printOutcome(state, session.status().description);
    if (state.error) {
      warn(`${state.error.stack ?? state.error.message}\nThread ${state.threadId} is as it was before the step.\n`);
      process.exitCode = 1;
    }
  } finally {
    await session.close();
  }
}

function printStep({ source, step, graphPath, nodes, summary, next }: HistoryEntry): void {
  if (source === "input" || (graphPath && nodes.length === 0)) return;
  const prefix = graphPath && `${graphPath}/`;
  const ran = nodes.map((name) => prefix + name).join(", ") || START;
  print(`${String(step).padStart(3)}  ${ran}: ${summary} → ${next.join(", ") || END}`);
}

function printOutcome({ threadId, values, interrupts }: State, description: string): void {
  print(`\n${JSON.stringify(values, null, 2)}\n`);
  for (const { node, value } of interrupts) print(`${node} asks: ${JSON.stringify(value)}`);
  print(`${description} (thread ${threadId})`);
}
