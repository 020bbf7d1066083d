/** `draw`: prints a graph's Mermaid text. It opens no store. */
import { drawDiagram } from "../session/inspect/diagram";
import { Shapes } from "../session/shapes";
import { processLink } from "../session/targets/runner-process";
import { Target } from "../session/targets/target";
import { launchOf, type LoadOptions } from "./launch-options";
import { print, warn } from "./terminal";

export async function draw(graph: string, options: LoadOptions): Promise<void> {
  const target = new Target(launchOf(graph, options), processLink, {
    output: (_category, text) => warn(text),
    codeChanged() {},
  });
  try {
    await target.load();
    print(drawDiagram(new Shapes(target.description.shape, {})).mermaid.trimEnd());
  } finally {
    await target.close();
  }
}
