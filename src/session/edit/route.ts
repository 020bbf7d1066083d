/** Replaces the pending nodes with those that the user chose. */
import { END, START } from "../../protocol/names";
import { sessionErrors } from "../errors";
import { innermost } from "../position";
import type { Edit } from "./draft";
import { chosenTask, withWork } from "./pending";

export function route(next: string[]): Edit {
  return (scene, draft) => {
    const { shapes, position } = scene;
    const { graphPath, tasks: before } = innermost(position).checkpoint;
    if (before.some(({ triggers }) => triggers.includes(START))) throw sessionErrors.noRouting();
    const names = (shapes.at(graphPath)?.nodes ?? []).map(({ name }) => name).filter((name) => name !== START);
    const prefix = graphPath.map((name) => `${name}/`).join("");
    const chosen = next.map((name) =>
      names.includes(name) || !name.startsWith(prefix) ? name : name.slice(prefix.length),
    );
    const unknown = chosen.find((name) => !names.includes(name));
    if (unknown !== undefined) throw sessionErrors.unknownNode(unknown, names);

    const targets = [...new Set(chosen)].filter((name) => name !== END);
    return {
      ...withWork(scene, draft, { nodes: targets.map(chosenTask), sends: [] }),
      forced: true,
      summary: nextText(targets),
    };
  };
}

export function nextText(names: string[]): string {
  return `next: ${[...new Set(names)].join(", ") || "end"}`;
}
