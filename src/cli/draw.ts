/** `draw`: prints a graph's Mermaid text. It opens no store. */
import { drawDiagram } from "../session/inspect/diagram";
import { ProtocolLog } from "../session/protocol-log";
import { Shapes } from "../session/shapes";
import { processLink } from "../session/targets/runner-process";
import { LoadedTarget } from "../session/targets/loaded-target";
import { launchOf, type LoadOptions } from "./launch-options";
import { print, warn } from "./terminal";

export async function draw(graph: string, options: LoadOptions): Promise<void> {
  const launch = launchOf(graph, options);
  const log = new ProtocolLog();
  const target = new LoadedTarget(launch, processLink, {
    log: log.open(launch.trace) ? log : undefined,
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
