/** Plans that move the cursor and run nothing. */
import { START } from "../protocol/names";
import type { Breakpoints } from "./breakpoints";
import { evaluatorOf } from "./inspect/evaluate";
import type { Plan, Planner } from "./plan";
import { pastPosition, wayBack } from "./position";
import { checkpointOf } from "./scene";
import type { Stop } from "./stop";

export function moveTo(checkpointId: string, stop: Stop = { reason: "goto" }): Plan {
  return { do: "move", to: checkpointId, stop };
}

export function rewind(checkpointId: string): Planner {
  return ({ scene }) => moveTo(checkpointOf(scene(checkpointId)).id);
}

/** From a subgraph's first node, back is before the subgraph. At the very first checkpoint the cursor stays. */
export const stepBack: Planner = (planning) => {
  const scene = planning.scene();
  const { id, parentId, outer, source } = checkpointOf(scene);
  const isFirst =
    source === "input" ||
    parentId === null ||
    scene.thread.checkpoint(parentId).tasks.some(({ name }) => name === START);
  return moveTo(outer && isFirst ? scene.position.at(-2)!.checkpoint.id : (parentId ?? id));
};

export function reverseContinue(breakpoints: Breakpoints): Planner {
  return async (planning) => {
    const scene = planning.scene();
    const { thread, position } = scene;
    const evaluate = evaluatorOf(thread, planning);
    let earliest = checkpointOf(scene);
    const past = position.map(({ checkpoint }) => ({ checkpoint }));
    for (const { checkpoint } of [...wayBack(thread, past)].slice(1)) {
      const stop = await breakpoints.stopAt(thread, pastPosition(thread, checkpoint), evaluate);
      if (stop) return moveTo(checkpoint.id, stop);
      earliest = checkpoint;
    }
    return moveTo(earliest.id);
  };
}
