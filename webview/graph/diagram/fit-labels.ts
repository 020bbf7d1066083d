/** Mermaid sizes a box for its label in Arial. The editor's font may be wider, and such a label is made smaller. */
const FONT_SIZE = 13;
/** A frame's title leaves room for the fold control. */
const PADDING = { node: 12, cluster: 60 };

export function fitLabels(svg: Element): void {
  const ruler = document.createElement("canvas").getContext("2d")!;
  ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  for (const [kind, padding] of Object.entries(PADDING)) {
    for (const label of svg.querySelectorAll<SVGTextElement>(`g.${kind} > text`)) {
      const room = Number(label.parentElement!.querySelector("rect")?.getAttribute("width")) - padding;
      const lines = label.childElementCount > 0 ? [...label.children] : [label];
      const width = Math.max(...lines.map(({ textContent }) => ruler.measureText(textContent).width));
      if (room > 0 && width > room) label.style.fontSize = `${(FONT_SIZE * room) / width}px`;
    }
  }
}
