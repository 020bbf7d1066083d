/** Plans that edit the checkpoint at the cursor. */
import type { Removal } from "../../protocol/client/requests";
import { sessionErrors } from "../errors";
import { moveTo } from "../moves";
import { resumableScene, type Planner } from "../plan";
import { checkpointOf } from "../scene";
import { Draft, type Edit } from "./draft";
import { planRemoval, type Choice } from "./removal";
import { withSentToolCalls } from "./send-inputs";

export function edit(makeChange: Edit): Planner {
  return async (planning) => {
    const scene = resumableScene(planning);
    const draft = new Draft(scene.thread.values);
    const change = withSentToolCalls(scene, draft, await makeChange(scene, draft, planning.target));
    return { do: "edit", edit: { scene, draft, change } };
  };
}

export function remove(choice: Choice, { key, preview }: { key?: string; preview?: boolean }): Planner<Removal> {
  return async (planning) => {
    const scene = planning.scene();
    const { id } = checkpointOf(scene);
    const { removal: result, change } = planRemoval(scene, key, choice);
    if (preview) return { do: "nothing", result };
    return { ...(result.removed.length > 0 ? await edit(change)(planning) : moveTo(id)), result };
  };
}

export const askRouter: Planner<{ next: string[] }> = () => {
  throw sessionErrors.noRouting();
};
