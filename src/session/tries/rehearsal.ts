/**
 * Runs a node alone up to one of its model calls, for that call's client. Its calls before are answered from the record,
 * and it gets no further.
 */
import { messageOf } from "../../protocol/errors";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { RunnerResult } from "../../protocol/runner/methods";
import type { TaskRecord } from "../../store/records";
import { Sameness } from "../calls/sameness";
import { Draft } from "../edit/draft";
import { asideParams, type Aside } from "../run/aside";
import { pathOf } from "../shapes";
import { taskIn } from "../task-index";
import { tryErrors } from "./errors";
import { callersAt, firstGoOf, type Recorded } from "./recorded";
import { ALL_CALLS, isSameClient, Script } from "./script";

export interface Client {
  key: string;
  /** For the user. */
  note?: string;
}

interface Stage {
  /** Of the graph whose node is to run, among those around the call. */
  depth: number;
  /** A graph that the runner has found. It may be another of the same shape, so only the very same client counts. */
  owner?: number;
}

export async function rehearse(
  aside: Aside,
  recorded: Recorded,
  { depth, owner }: Stage,
  signal: AbortSignal,
): Promise<Client> {
  const { runner, target } = aside;
  const { thread } = aside.scene;
  const { call, position } = recorded;
  const { checkpoint } = position[depth]!;
  const task = callersAt(recorded, depth).at(-1)!;
  const node = pathOf(checkpoint.graphPath, task.name);
  const unstored = new Draft(thread.values);
  const sameness = new Sameness(unstored.values, target.secrets);
  const script = new Script(thread, sameness, recorded, depth);

  /** It throws where the node is to go no further. */
  function decide(gate: CallGate): CallVerdict | Client {
    const { request, name } = gate;
    const key = request?.resend?.key ?? "";
    const note = `To get its client again, "${node}" ran up to this call, with no tool or other model called.`;
    if (request && isSameClient(thread, sameness, call, { ...request, ...gate })) return { key, note };
    const known = script.next(gate);
    if (known?.call === call && owner === undefined)
      return { key, note: `${note} Today's code gives it other settings or tools, and those were sent.` };
    const verdict = known?.isEarlier && script.outcomeOf(known.call, gate);
    if (verdict) return verdict;
    if (known && !request) throw tryErrors.behindTool(name);
    throw tryErrors.notReached(node, `it came to a call of ${name} that it had not made by then`);
  }

  const scene = { ...aside.scene, position: position.slice(0, depth + 1) };
  if (scene.shapes.at(checkpoint.graphPath)?.bareState)
    throw tryErrors.notReached(node, "an entrypoint cannot run alone");
  const before = taskBefore(recorded, depth);
  if (before) throw tryErrors.notReached(node, `it would run its task "${before.name}" again`);
  const path = [...checkpoint.graphPath, task.name];
  const params = asideParams({ ...aside, scene }, { path, state: checkpoint.state, input: task.input });
  const answers = (taskIn(firstGoOf(thread, recorded).tasks, task.id) ?? task).answered;
  const isAwaited = call.request.resend?.isAwaited;
  signal.throwIfAborted();

  return new Promise((resolve, reject) => {
    let isOver = false;
    const end = (): void => ((isOver = true), void runner.request("abort", { runId }).catch(reject));
    const { runId, remove } = target.addRun({
      report: ({ blobs }) => Object.entries(blobs).forEach((blob) => unstored.addBlob(...blob)),
      async callGate({ gate }) {
        try {
          const decided = isOver ? undefined : decide(gate);
          if (decided && "blobs" in decided) return decided;
          if (decided) resolve(decided);
        } catch (refusal) {
          reject(refusal);
        }
        end();
        // Python unwinds past `except Exception`. In JavaScript a `catch` would see any error, and go on with the node.
        return new Promise(() => {});
      },
    });
    signal.addEventListener("abort", () => (reject(signal.reason), end()));
    runner
      .request("runNode", { ...params, runId, owner, isAwaited, answers, calls: ALL_CALLS })
      .then(howItEnded, messageOf)
      .then((why) => (reject(tryErrors.notReached(node, why.replace(/\.$/, ""))), remove()), reject);
  });
}

/** A task of the functional API is where a node keeps its effects, and a node that runs alone has no record of them. */
function taskBefore(recorded: Recorded, depth: number): TaskRecord | undefined {
  const callers = callersAt(recorded, depth);
  const { startedAt: limit } = callers[0]!;
  return recorded.position[depth]!.execution!.tasks.find(
    (task) =>
      !callers.includes(task) &&
      callers.some(({ id }) => id === task.callerId) &&
      (limit === undefined || task.startedAt! < limit),
  );
}

function howItEnded({ error, interrupts }: RunnerResult<"runNode">): string {
  if (error) return `it threw ${error.name}: ${error.message}`;
  return interrupts ? "it asked a question first" : "it ended before that call";
}
