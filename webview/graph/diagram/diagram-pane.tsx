/** Fetches the diagram and lays it out, again only when the graph or the folding has changed. Exports it. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Status } from "../../../src/protocol/client/status";
import { messageOf } from "../../../src/protocol/errors";
import type { Diagram } from "../../../src/protocol/client/diagram";
import { Empty, Loaded, Loading, Notice } from "../../shared/feedback";
import { act, onMessage } from "../../shared/host";
import { MenuButton } from "../../shared/menu";
import { Button } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import type { Item } from "../timeline/item";
import { Canvas } from "./canvas";
import "./diagram.css";
import { draw, type Drawing } from "./drawing";
import { useFolding, useUnfoldingToSought } from "./folding";
import { renderSvg } from "./render-svg";

type Format = "mermaid" | "svg";

/** The command opens a closed panel, and so asks before there is a diagram. */
const wantedExport = signal<Format>();
onMessage((message) => {
  if (message.kind === "exportDiagram") wantedExport.value = message.format;
});

async function exportDiagram({ mermaid }: Diagram, format: Format): Promise<void> {
  await act("editor/exportDiagram", { format, text: format === "svg" ? (await renderSvg(mermaid)).svg : mermaid });
}

function useDrawing(diagram: Diagram | undefined): { drawing?: Drawing; problem?: string } {
  const [outcome, setOutcome] = useState({});
  useLayoutEffect(() => {
    if (!diagram) return;
    let current = true;
    void draw(diagram)
      .then(
        (drawing) => ({ drawing }),
        (error: unknown) => ({ problem: messageOf(error) }),
      )
      .then((next) => current && setOutcome(next));
    return () => void (current = false);
  }, [JSON.stringify(diagram)]);
  return outcome;
}

export function DiagramPane({ status, cursor }: { status: Status; cursor?: Item }): VNode {
  const [folding, toggleFold] = useFolding();
  const answer = useRequest("langgraph/diagram", { ...folding, compact: true }, status.diagramVersion);
  const { drawing, problem } = useDrawing(answer.body);
  useUnfoldingToSought(answer.body, toggleFold);

  useEffect(() => {
    if (!wantedExport.value || !answer.body) return;
    void exportDiagram(answer.body, wantedExport.value);
    wantedExport.value = undefined;
  }, [wantedExport.value, answer.body]);

  function content(diagram: Diagram): VNode {
    const asMermaid = { label: "Export as Mermaid…", run: () => exportDiagram(diagram, "mermaid") };
    const asSvg = { label: "Export as SVG…", run: () => exportDiagram(diagram, "svg") };
    if (problem) {
      return (
        <Empty>
          <Notice kind="warning">
            The diagram could not be drawn. Stepping and the timeline still work. {problem}
          </Notice>
          <Button secondary onClick={asMermaid.run}>
            {asMermaid.label}
          </Button>
        </Empty>
      );
    }
    if (!drawing) return <Loading>Drawing the graph…</Loading>;
    return (
      <Canvas drawing={drawing} cursor={cursor} onFold={toggleFold}>
        <MenuButton icon="save" label="Export Diagram" items={[asMermaid, asSvg]} />
      </Canvas>
    );
  }

  return (
    <section class="diagram" aria-label="Diagram">
      <Loaded answer={answer} what="the diagram">
        {content}
      </Loaded>
    </section>
  );
}
