/** Plans that edit the checkpoint at the cursor. */
import type { Removal, RequestArguments } from "../../protocol/client/requests";
import { sessionErrors } from "../errors";
import { moveTo } from "../moves";
import { letBusyNodesEnd, resumableScene, type Plan, type Planner, type Planning } from "../plan";
import { freshAside } from "../run/aside";
import { savedFormsOf } from "../saved-forms";
import { checkpointOf, outerScene, type Scene } from "../scene";
import { routeAgain, routersOf } from "./ask-router";
import type { PlannedEdit } from "./commit";
import { Draft, type Change, type Edit } from "./draft";
import { reconciled, reconciledAround } from "./reconcile";
import { planRemoval, type Choice } from "./removal";
import { withSummaryFollowed } from "./summaries";

export function edit(makeChange: Edit): (planning: Planning) => Promise<Extract<Plan, { do: "edit" }>> {
  return async (planning) => {
    const scene = resumableScene(planning);
    const draft = new Draft(scene.thread.values);
    const given = await makeChange(scene, draft, planning.target, planning.tell);
    // The step around is copied as it stands.
    if (given.outer) await letBusyNodesEnd(planning);
    const change = reconciled(scene, draft, withSummaryFollowed(scene, draft, given, planning.tell));
    return { do: "edit", edit: planned(scene, draft, change, planning) };
  };
}

function planned(scene: Scene, draft: Draft, change: Change, planning: Planning): PlannedEdit {
  const own = { scene, draft, change, saved: savedFormsOf(scene, draft, change) };
  if (!change.outer) return own;
  const around = outerScene(scene);
  const given = withSummaryFollowed(around, draft, change.outer, planning.tell);
  const outer = reconciledAround(around, draft, given, checkpointOf(scene).outer!.taskId);
  return { ...own, outer: planned(around, draft, outer, planning) };
}

export function remove(
  choice: Choice,
  { key, preview, withParents }: RequestArguments<"langgraph/clearMessages">,
): Planner<Removal> {
  return async (planning) => {
    const scene = planning.scene();
    const { id } = checkpointOf(scene);
    const { removal: result, change } = planRemoval(scene, key, choice, withParents);
    if (preview) return { do: "nothing", result };
    return { ...(result.removed.length > 0 || result.mends ? await edit(change)(planning) : moveTo(id)), result };
  };
}

export const askRouter: Planner<{ next: string[] }> = async (planning) => {
  if (routersOf(resumableScene(planning)).length === 0) throw sessionErrors.noRouter();
  const { result: aside } = await freshAside(planning);
  const plan = await edit(routeAgain(aside))(planning);
  return { ...plan, result: { next: plan.edit.change.tasks!.map(({ name }) => name) } };
};
