/** Runs a project's graph on the built runner. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import type { Json, JsonObject } from "../../src/protocol/values";
import type { Link } from "../../src/session/targets/link";
import { LinkedClient } from "../support/dap";
import { REPOSITORY } from "./scratch";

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

export function run(cwd: string, graph: string, input: Json = {}, env?: NodeJS.ProcessEnv) {
  return command(cwd, ["run", graph, "--json", "--input", JSON.stringify(input)], env);
}

/** The values at the first stop of a run that goes well. The adapter is in this process, which saves a start. */
export async function valuesOf(cwd: string, graph: string, { input = {}, link }: { input?: Json; link?: Link } = {}) {
  const client = new LinkedClient(link);
  try {
    await client.launch({ cwd, graph, input, stopOnEntry: false });
    const { values, error } = await client.state();
    expect(error).toBeUndefined();
    return values as JsonObject;
  } finally {
    await client.close();
  }
}

/** The `out` of a graph made by `graphOf`. */
export async function outOf(cwd: string, graph: string, link?: Link) {
  return (await valuesOf(cwd, graph, { link })).out;
}

/** What the command says of a graph that cannot start. */
export async function refusalOf(cwd: string, graph: string) {
  const { code, stdout, stderr } = await run(cwd, graph);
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
