/** Calls a part of the user's graph beside the thread's run. Nothing of it is recorded. */
import type { NodeCall, RunnerParams, RunnerResult } from "../../protocol/runner/methods";
import { Reuse } from "../calls/reuse";
import { storeItemsFor } from "../long-term-store/supplied";
import { freshRunnerBeside, type Planner } from "../plan";
import { asSaved } from "../saved-forms";
import type { Scene } from "../scene";
import type { Settings } from "../settings";
import type { Runner } from "../targets/runner-connection";
import type { Target } from "../targets/target";
import { settingsAt } from "../turn-settings/in-force";

export interface Aside {
  runner: Runner;
  scene: Scene;
  target: Target;
  settings: Settings;
}

export const freshAside: Planner<Aside> = async (planning) => {
  const { target, settings, scene } = planning;
  const runner = await freshRunnerBeside(planning, settings.of(settingsAt(scene())));
  return { do: "nothing", result: { runner, scene: scene(), target, settings } };
};

export function asideParams(
  { scene, target, settings }: Aside,
  call: NodeCall,
): Omit<RunnerParams<"runNode">, "runId"> {
  const { thread } = scene;
  const state = asSaved(scene, call.state);
  return {
    ...call,
    state,
    settings: settings.forRun(settings.of(settingsAt(scene)), thread.id),
    storeItems: storeItemsFor(thread, target.description, scene.position),
    blobs: thread.values.closure([...Object.values(state), ...(call.input ? [call.input] : [])]),
  };
}

export async function callAside<Method extends "runNode" | "route">(
  aside: Aside,
  method: Method,
  call: NodeCall,
): Promise<RunnerResult<Method>> {
  const { runner, scene, target, settings } = aside;
  const reuse = new Reuse(scene.thread, target, settings);
  const params = { ...asideParams(aside, call), calls: reuse.calls };
  const { runId, remove } = target.addRun({
    report: ({ blobs }) => reuse.addBlobs(blobs),
    callGate: async ({ gate }) => reuse.completed(gate),
  });
  return runner.request(method, { ...params, runId } as RunnerParams<Method>).finally(remove);
}
