/** Edits that replace the pending nodes. */
import { END, START } from "../../protocol/names";
import { sessionErrors } from "../errors";
import { innermost } from "../position";
import { SENDS_CHANNEL } from "../sends";
import type { Change, Edit } from "./draft";

export function route(next: string[]): Edit {
  return ({ shapes, position }, draft) => {
    const { graphPath, tasks: before } = innermost(position).checkpoint;
    if (before.some(({ triggers }) => triggers.includes(START))) throw sessionErrors.noRouting();
    const names = (shapes.at(graphPath)?.nodes ?? []).map(({ name }) => name).filter((name) => name !== START);
    const prefix = graphPath.map((name) => `${name}/`).join("");
    const chosen = next.map((name) =>
      names.includes(name) || !name.startsWith(prefix) ? name : name.slice(prefix.length),
    );
    const unknown = chosen.find((name) => !names.includes(name));
    if (unknown !== undefined) throw sessionErrors.unknownNode(unknown, names);

    const channels: Change["channels"] = { [SENDS_CHANNEL]: undefined };
    for (const trigger of before.flatMap(({ triggers }) => triggers)) channels[trigger] = undefined;
    const targets = [...new Set(chosen)].filter((name) => name !== END);
    const tasks = targets.map((name) => {
      const trigger = `branch:to:${name}`;
      // A deferred node's channel also holds whether the rest of the graph has finished.
      channels[trigger] = draft.addValue(shapes.node(graphPath, name)?.deferred ? [null, true] : null);
      return { id: `chosen:${name}`, name, triggers: [trigger] };
    });
    return { channels, tasks, forced: true, summary: `next: ${targets.join(", ") || "end"}` };
  };
}
