/** The flags that stand for launch attributes. */
import type { Command } from "commander";
import { launchAttributes, type Launch, type LaunchAttributes } from "../protocol/client/launch";
import { checked } from "../session/arguments";

export interface LoadOptions {
  cwd?: string;
  envFile?: string;
  runtime?: string;
}

export function withLoadOptions(command: Command): Command {
  return command
    .argument("<graph>", "file.ts:export, file.py:name, a file with one graph, or an id in langgraph.json")
    .option("--cwd <folder>", "the project folder (default: this one)")
    .option("--env-file <file>", "an env file, over the project's own")
    .option("--runtime <executable>", "the Node or Python to use (default: the project's own)");
}

export function launchOf(
  graph: string,
  { cwd, envFile, runtime }: LoadOptions,
  rest: Partial<Record<keyof LaunchAttributes, unknown>> = {},
): Launch {
  return checked("the command", launchAttributes, { graph, cwd, envFile, runtimeExecutable: runtime, ...rest });
}
