/** The flags that stand for launch attributes. */
import { resolve } from "node:path";
import type { Command } from "commander";
import { launchAttributes, type Launch, type LaunchAttributes } from "../protocol/client/launch";
import { DEFAULT_STORAGE } from "../protocol/names";
import { checked } from "../session/arguments";

export interface LoadOptions {
  cwd?: string;
  envFile?: string;
  runtime?: string;
  allowCallsAtLoad?: boolean;
  trace?: string;
}

/** Every command takes these, so that a script can pass the same to each. */
export function withFolders(command: Command): Command {
  return command
    .option("--cwd <folder>", "the project folder", ".")
    .option("--storage <folder>", "the store's folder", DEFAULT_STORAGE);
}

export function withTrace(command: Command): Command {
  return command.option("--trace <file>", "add a log of the protocol, with no values, to this file");
}

export function withLoadOptions(command: Command): Command {
  return withRuntime(command).argument(
    "<graph>",
    "file.ts:export, file.py:name, file.ipynb:name[@cell], a file with one graph, or an id in langgraph.json",
  );
}

export function withRuntime(command: Command): Command {
  return withTrace(withFolders(command))
    .option("--env-file <file>", "an env file, over the project's own")
    .option("--runtime <executable>", "the Node or Python to use (default: the project's own)")
    .option("--allow-calls-at-load", "make the model, tool and graph calls that the graph needs in order to load");
}

export function launchOf(
  graph: string,
  { cwd, envFile, runtime, allowCallsAtLoad, trace }: LoadOptions,
  rest: Partial<Record<keyof LaunchAttributes, unknown>> = {},
): Launch {
  return checked("the command", launchAttributes, {
    graph,
    cwd,
    envFile,
    runtimeExecutable: runtime,
    allowCallsAtLoad,
    trace: trace && resolve(trace),
    ...rest,
  });
}
