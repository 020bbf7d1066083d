/** Lays out Mermaid text as an SVG document that stands alone: no script, style sheet or outside resource. */
import { flowchart } from "@mermaid-js/diagram-flowchart";
import mermaid from "mermaid/slim";

const registered = mermaid.registerPlugins([flowchart]);

mermaid.initialize({
  securityLevel: "strict",
  theme: "neutral",
  themeVariables: { fontSize: "14px" },
  // Plain attributes need no `style`, which the webview's content policy forbids and many SVG viewers ignore.
  output: { cssVariables: false, dataAst: false },
  limits: { maxSourceLength: 1_000_000, maxOutputLength: 20_000_000 },
  flowchart: {
    useMaxWidth: false,
    nodeSpacing: 44,
    rankSpacing: 36,
    padding: 10,
    minNodeWidth: 76,
    wrappingWidth: 260,
  },
});

export async function renderSvg(text: string): Promise<{ svg: string; width: number; height: number }> {
  await registered;
  const { svg, width, height } = await mermaid.render("graph", text);
  // Even an empty one is reported as a breach of the policy.
  return { svg: svg.replace(' style=""', ""), width, height };
}
