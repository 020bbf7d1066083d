/** Runs a project's graph through the built command line. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { REPOSITORY } from "./scratch";

export interface RunOptions {
  input?: unknown;
  thread?: string;
  env?: NodeJS.ProcessEnv;
}

export function command(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  // A developer's own key must neither change a result nor be spent.
  const own = Object.entries(process.env).filter(([name]) => !/^(?:OPENAI|LANGSMITH|LANGCHAIN)_/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(own), ...env } };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [join(REPOSITORY, "dist/cli.js"), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export function run(cwd: string, graph: string, { input = {}, thread, env }: RunOptions = {}) {
  const args = ["run", graph, "--json", "--input", JSON.stringify(input), ...(thread ? ["--thread", thread] : [])];
  return command(cwd, args, env);
}

/** The state at the first stop of a run that goes well. */
export async function stateOf(cwd: string, graph: string, options?: RunOptions) {
  const { code, stdout, stderr } = await run(cwd, graph, options);
  expect(code, stderr + stdout).toBe(0);
  return JSON.parse(stdout);
}

/** The `out` of a graph made by `graphOf`. */
export async function outOf(cwd: string, graph: string, options?: RunOptions) {
  return (await stateOf(cwd, graph, options)).values.out;
}

/** What the command says of a graph that cannot start. */
export async function refusalOf(cwd: string, graph: string, options?: RunOptions) {
  const { code, stdout, stderr } = await run(cwd, graph, options);
  expect(code, stderr + stdout).toBe(2);
  return stderr;
}

export const IMPORT = `import { Annotation, START, StateGraph } from "@langchain/langgraph";`;
export const REQUIRE = `const { Annotation, START, StateGraph } = require("@langchain/langgraph");`;

/** One line of source: a builder whose only node writes `expression` to `out`. */
export function builderOf(expression: string): string {
  const node = `async (state, config) => ({ out: ${expression} })`;
  return `new StateGraph(Annotation.Root({ out: Annotation() })).addNode("only", ${node}).addEdge(START, "only")`;
}

export const graphOf = (expression: string): string => `${builderOf(expression)}.compile()`;
