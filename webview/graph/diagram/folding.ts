/** What is folded on the diagram, and the node that the user is looking for, for which it unfolds. */
import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Diagram, DiagramNode } from "../../../src/protocol/client/diagram";
import { onMessage } from "../../shared/host";

/** A node's key. The extension may ask before the diagram is drawn. */
export const sought = signal<string>();
onMessage((message) => {
  if (message.kind === "showNode") sought.value = message.key;
});

export interface Folding {
  /** The keys of folded subgraphs. */
  folded: string[];
  /** The keys of the agents whose middleware is drawn. */
  withHooks: string[];
}

function toggled(keys: string[], key: string): string[] {
  return keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key];
}

export function useFolding(): [Folding, toggle: (node: DiagramNode) => void] {
  const [folding, setFolding] = useState<Folding>({ folded: [], withHooks: [] });
  const toggle = ({ subgraph, key, graphKey }: DiagramNode): void =>
    setFolding(({ folded, withHooks }) =>
      subgraph ? { withHooks, folded: toggled(folded, key) } : { folded, withHooks: toggled(withHooks, graphKey) },
    );
  return [folding, toggle];
}

/** Unfolds one level for each diagram that comes, until the sought node is drawn. */
export function useUnfoldingToSought(diagram: Diagram | undefined, toggle: (node: DiagramNode) => void): void {
  const wanted = sought.value;
  useLayoutEffect(() => {
    if (!diagram || wanted === undefined || diagram.nodes.some(({ key }) => key === wanted)) return;
    const holder = diagram.nodes.find(({ hooks, contents }) => (hooks ?? contents)?.some(({ key }) => key === wanted));
    if (holder) toggle(holder);
    else sought.value = undefined;
  }, [diagram, wanted]);
}
