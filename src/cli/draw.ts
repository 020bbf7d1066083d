/** `draw`: prints a graph's Mermaid text. It opens no store. */
import { drawDiagram } from "../session/inspect/diagram";
import { GraphHost } from "../session/targets/graph-host";
import { Shapes } from "../session/shapes";
import { launchOf, type LoadOptions } from "./launch-options";
import { print, warn } from "./terminal";

export async function draw(graph: string, options: LoadOptions): Promise<void> {
  const host = new GraphHost(launchOf(graph, options), (_category, text) => warn(text));
  try {
    await host.load();
    print(drawDiagram(new Shapes(host.description.shape, {})).mermaid.trimEnd());
  } finally {
    await host.close();
  }
}
