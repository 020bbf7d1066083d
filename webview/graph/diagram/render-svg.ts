/** Lays out Mermaid text as an SVG document that stands alone: no script, style sheet or outside resource. */
import { flowchart } from "@mermaid-js/diagram-flowchart";
import mermaid from "mermaid/slim";
import { number } from "../../../src/protocol/counted";

const MAX_NODES = 10_000;
const MAX_EDGES = 5000;

const registered = mermaid.registerPlugins([flowchart]);

mermaid.initialize({
  securityLevel: "strict",
  theme: "neutral",
  themeVariables: { fontSize: "14px" },
  // Plain attributes need no `style`, which the webview's content policy forbids and many SVG viewers ignore.
  output: { cssVariables: false, dataAst: false },
  limits: { maxNodes: MAX_NODES, maxEdges: MAX_EDGES, maxSourceLength: 1_000_000, maxOutputLength: 20_000_000 },
  flowchart: {
    useMaxWidth: false,
    nodeSpacing: 44,
    rankSpacing: 36,
    padding: 10,
    minNodeWidth: 76,
    wrappingWidth: 260,
  },
});

/** Mermaid's own message sends the reader to a setting that they do not have. */
function explain(error: unknown): never {
  if ((error as { code?: unknown }).code !== "LIMIT") throw error;
  const [nodes, edges] = [MAX_NODES, MAX_EDGES].map(number);
  throw new Error(`It is too large: the limit is ${nodes} nodes and ${edges} edges, or fewer where many edges cross.`);
}

export async function renderSvg(text: string): Promise<{ svg: string; width: number; height: number }> {
  await registered;
  const { svg, width, height } = await mermaid.render("graph", text).catch(explain);
  // Even an empty one is reported as a breach of the policy.
  return { svg: svg.replace(' style=""', ""), width, height };
}
