/** One warm Python for all the files of a Vitest project. */
import type { TestProject } from "vitest/node";
import { chosenStack } from "../../scripts/python-env.mjs";
import { IMPORTER, startWarmPython } from "./warm-python";

const EVERY_STACK = ["langgraph.func", "langgraph.prebuilt", "langchain_openai", "openai.resources", "pytest"];
/** What the runner and a model's client import only once they are at work. */
const LATER = [
  "langchain_core.runnables.fallbacks",
  "langchain_core.runnables.retry",
  "langchain_core.tracers.context",
  "langchain_core.tracers.stdout",
  "langgraph.checkpoint.memory",
  "langgraph.store.memory",
  "pydantic.networks",
  "sqlite3",
];
const NEWEST = ["langchain.agents.middleware", "httpcore2"];
const AGENTS = [
  "deepagents",
  "langchain_anthropic",
  "langchain_google_genai",
  "langchain_mcp_adapters.client",
  "langgraph_supervisor",
  "langgraph_swarm",
];

export default async function setup(project: TestProject) {
  const modules = [
    ...EVERY_STACK,
    ...LATER,
    ...(chosenStack === "newest" ? NEWEST : []),
    ...(project.name === "agents" ? AGENTS : []),
  ];
  let stop = (): unknown => undefined;
  const warmUp = [IMPORTER, ...modules];
  project.provide("warmPython", await startWarmPython(warmUp, (end) => (stop = end)));
  return () => void stop();
}
