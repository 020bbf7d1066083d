/** Find Node: lists every node, also those that are folded away, and shows the chosen one on the diagram. */
import { END, START } from "../../protocol/names";
import { plain } from "../notifications";
import { pick } from "../quick-input";
import type { Workbench } from "../workbench";

export async function findNode({ sessions, screen }: Workbench): Promise<void> {
  const session = sessions.ready;
  const [{ nodes }, trace] = await Promise.all([
    session.request("langgraph/diagram", { compact: true }),
    session.request("langgraph/trace", { compact: true }),
  ]);
  const visits = new Map(Object.entries(trace.visits));
  const items = nodes
    .flatMap((node) => [node, ...(node.hooks ?? [])])
    .filter(({ name }) => name !== START && name !== END)
    .map(({ name, key }) => {
      const facts = [
        key !== name && key,
        visits.has(key) && `×${visits.get(key)}`,
        trace.pending.includes(key) && "next",
      ];
      return { label: plain(name), description: plain(facts.filter(Boolean).join(" · ")), key };
    });
  const chosen = await pick(items, {
    placeHolder: "Find a node by name",
    matchOnDescription: true,
  });
  if (!chosen) return;
  screen.panel.show();
  screen.graphPage.deliver({ kind: "showNode", key: chosen.key });
}
