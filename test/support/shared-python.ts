/** One warm Python for all the files of a Vitest project. */
import type { TestProject } from "vitest/node";
import { chosenStack } from "../../scripts/python-env.mjs";
import { IMPORTER, startWarmPython } from "./warm-python";

const EVERY_STACK = ["langgraph.func", "langgraph.prebuilt", "langchain_openai", "openai.resources", "pytest"];
const NEWEST = ["langchain.agents.middleware"];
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
    ...(chosenStack === "newest" ? NEWEST : []),
    ...(project.name === "agents" ? AGENTS : []),
  ];
  let stop = (): unknown => undefined;
  const warmUp = [IMPORTER, ...modules];
  project.provide("warmPython", await startWarmPython(warmUp, (end) => (stop = end)));
  return () => void stop();
}
