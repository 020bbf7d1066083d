/** Runs a model call's step again on a new branch, with another reply as the call's answer. */
import type { RequestArguments } from "../../protocol/client/requests";
import type { TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { withNoCallHeld } from "../calls/errors";
import { Sameness } from "../calls/sameness";
import { typedAnswer } from "../calls/typed-answer";
import { Draft } from "../edit/draft";
import { checkDepth } from "../input";
import type { Planner } from "../plan";
import { resume } from "../run/plans";
import { unstarted, type RewoundLevel } from "../run/rewinding";
import { taskIn } from "../task-index";
import { settled } from "../typed/numbers";
import { gateOf } from "./messages";
import { callersAt, firstGoOf, recordedCall, type Recorded } from "./recorded";
import { Script } from "./script";
import { TakenReply } from "./taken-reply";

export function takeReply({ output, ...choice }: RequestArguments<"langgraph/takeReply">): Planner {
  return async (planning) => {
    const { target, tell } = planning;
    const scene = planning.scene(choice.checkpointId);
    const { thread } = scene;
    const recorded = recordedCall(scene, choice);
    const draft = new Draft(thread.values);
    const typed = withNoCallHeld(() => typedAnswer(draft, gateOf(thread, recorded.call), checkDepth(output)));
    const reply = draft.addValue(settled(target, typed, []));
    const verdict = { output: reply, byHand: "answered", blobs: draft.values.closure([reply]) } as const;
    const script = new Script(thread, new Sameness(thread.values, target.secrets), recorded, 0);
    script.checkReplayable();
    const taken = new TakenReply(recorded, script, verdict, tell);

    // A subgraph with no checkpointer can only start afresh, with the node around it.
    const stateless = recorded.position.findIndex(({ checkpoint }) => checkpoint.stateless);
    const depth = (stateless < 0 ? recorded.position.length : stateless) - 1;
    const position = [...recorded.position.slice(0, depth), beforeCall(thread, recorded, depth)];
    const plan = await resume(planning, "next", { checkpointId: position.at(-1)!.checkpoint.id, position });
    return plan.do === "run" ? { ...plan, run: { ...plan.run, taken } } : plan;
  };
}

/** The step as it stood, with the call's task yet to start. That keeps the answers which it had before the call. */
function beforeCall(thread: Thread, recorded: Recorded, depth: number): RewoundLevel {
  const level: RewoundLevel = recorded.position[depth]!;
  const { findings, mutations, withholdsQuestions, error, inner = {}, ...execution } = level.execution!;
  const callers = callersAt(recorded, depth);
  const [own] = callers as [TaskRecord];
  const byId = new Map(execution.tasks.map((task) => [task.id, task]));
  /** What its callers began after it may depend on the reply. */
  function stands(task: TaskRecord): boolean {
    const starter = byId.get(task.callerId ?? task.handles ?? "");
    if (!starter || callers.includes(task)) return true;
    if (!callers.includes(starter)) return stands(starter);
    return starter !== own && !task.handles && (task.startedAt ?? "") < (own.startedAt ?? "");
  }
  const first = depth === recorded.position.length - 1 ? firstGoOf(thread, recorded) : undefined;
  const tasks = execution.tasks
    .filter(stands)
    .map((task) => (callers.includes(task) ? unstarted(taskIn(first?.tasks ?? [], task.id) ?? task) : task));
  const standing = Object.entries(inner).filter(
    ([, { taskId }]) => taskId !== own.id && tasks.some(({ id }) => id === taskId),
  );
  const writers = new Map(level.writers);
  if (first) for (const { id } of callers) writers.set(id, first.id);
  return { ...level, execution: { ...execution, tasks, inner: Object.fromEntries(standing) }, writers };
}
