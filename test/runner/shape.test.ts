import { describe, expect, test } from "vitest";
import type { GraphShape } from "../../src/protocol/graph";
import { LANGUAGES } from "../support/languages";
import { fixture, startRunner } from "./runner";

function pathsWith(flag: "routerTargets" | "runsTools", { nodes }: GraphShape): string[] {
  return nodes.flatMap((node) => [
    ...(node[flag] ? [node.name] : []),
    ...(node.subgraph ? pathsWith(flag, node.subgraph).map((path) => `${node.name}/${path}`) : []),
  ]);
}

describe.each(LANGUAGES)("a graph's shape in $name", (language) => {
  test("says which nodes run tools, and which a router leaves", async () => {
    const { shape } = await (await startRunner(language, fixture(language, "tool_nodes"))).load("graph");
    const agents = shape.nodes.filter(({ subgraph }) => subgraph).map(({ name }) => name);
    expect(agents).toContain("react");
    expect(pathsWith("runsTools", shape)).toEqual([
      ...["prebuilt", "subclassed", "configured", "withFallbacks", "retried"],
      ...["closesOver", "makesOne", "member", "handWritten", "object"],
      ...agents.map((name) => `${name}/tools`),
    ]);
    const routed = pathsWith("routerTargets", shape);
    expect(routed.filter((path) => !path.includes("/"))).toEqual(["__start__", "chat"]);
    expect(routed).toContain("react/post_model_hook");
  });
});
