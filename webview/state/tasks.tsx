/** The tasks of one step, each with its input, result and duration. */
import type { VNode } from "preact";
import { counted } from "../../src/protocol/counted";
import type { Json } from "../../src/protocol/values";
import type { State, TaskStatus, TaskView } from "../../src/protocol/client/views";
import { Icon, Paged, ToolButton } from "../shared/controls";
import { ErrorDetails } from "../shared/error-details";
import { duration, nodeLabel } from "../shared/format";
import { act, call } from "../shared/host";
import { isTypedObject } from "../shared/json";
import { JsonTree } from "../shared/json-tree";
import { LongText } from "../shared/long-text";
import { running } from "../shared/session";
import { Activity, type StepPlace } from "./activity";
import { Editor, startEditing } from "./editing";

const STATUSES: Record<TaskStatus, { icon: string; words: string }> = {
  pending: { icon: "debug-stackframe", words: "pending" },
  running: { icon: "loading codicon-modifier-spin", words: "running" },
  done: { icon: "check", words: "done" },
  failed: { icon: "error", words: "failed" },
  handled: { icon: "warning", words: "error handled" },
  interrupted: { icon: "question", words: "waiting" },
  cancelled: { icon: "circle-slash", words: "cancelled" },
};

/** In a wider step, each task's events and store operations start folded. */
const FEW_TASKS = 5;

/** Uncut, unlike the input that is shown. */
function wholeInput(state: State, taskId: string): Json {
  return state.tasks.find(({ id }) => id === taskId)?.input ?? {};
}

async function editInput({ id }: TaskView, checkpointId: string): Promise<void> {
  const state = await act("langgraph/state", { checkpointId, spelled: true });
  if (!state) return;
  const input = wholeInput(state, id);
  startEditing(
    { place: id, checkpointId, save: (values) => saveInput({ taskId: id, checkpointId }, input, values) },
    input,
  );
}

async function saveInput(at: { taskId: string; checkpointId: string }, input: Json, values: Json): Promise<void> {
  if (!isTypedObject(values)) throw new Error("The input must stay a JSON object.");
  const before = new Map(Object.entries(isTypedObject(input) ? input : {}));
  const dropped = [...before.keys()].find((key) => !Object.hasOwn(values, key));
  if (dropped !== undefined) throw new Error(`An edit cannot remove the key "${dropped}". Set it to null instead.`);
  // Keys that are sent are rebuilt from JSON, so those that are unchanged stay out and keep their types.
  const changed = Object.entries(values).filter(
    ([key, value]) => JSON.stringify(before.get(key)) !== JSON.stringify(value),
  );
  if (changed.length > 0) await call("langgraph/edit", { ...at, values: Object.fromEntries(changed) });
}

function Task({ task, step, isOneOfFew }: { task: TaskView; step: StepPlace; isOneOfFew: boolean }): VNode {
  const editableAt = step.pending ? step.checkpointId : undefined;
  const { input, result, error, durationMs, attempts = 1, earlierErrors = [], goto, routerAnswers } = task;
  const name = nodeLabel(task.path);
  const facts = [
    task.cached ? "from the cache" : STATUSES[task.status].words,
    attempts > 1 && counted(attempts, "attempt"),
    durationMs !== undefined && duration(durationMs),
  ];
  return (
    <div class="task" role="group" aria-label={`Task ${name}`}>
      <div class="line">
        <Icon name={STATUSES[task.status].icon} />
        <strong class="clip grow">{name}</strong>
        <span class="muted small">{facts.filter(Boolean).join(" · ")}</span>
        {editableAt && isTypedObject(input) && task.status !== "done" && (
          <ToolButton
            icon="edit"
            label={`Edit the input of ${name}`}
            disabled={running.value}
            onClick={() => void editInput(task, editableAt)}
          />
        )}
      </div>
      {input !== undefined && <Part title="Input" value={input} />}
      {editableAt && <Editor place={task.id} label={`Input of ${name}`} />}
      {result !== undefined && <Part title="Update" value={result} />}
      {goto && <Route title="Goto" names={goto} />}
      {routerAnswers && <Route title="Router's answer" names={routerAnswers} />}
      <Activity task={task} step={step} startOpen={isOneOfFew} />
      {earlierErrors.map((earlier, index) => (
        <div key={index} class="part">
          <div class="muted small">Attempt {index + 1} failed</div>
          <ErrorDetails error={earlier} />
        </div>
      ))}
      {error && earlierErrors.length > 0 && <div class="muted small">Attempt {attempts} failed</div>}
      {error && <ErrorDetails error={error} />}
    </div>
  );
}

function Route({ title, names }: { title: string; names: string[] }): VNode {
  return (
    <div class="part">
      <div class="muted small">{title}</div>
      <LongText text={names.join(", ")} />
    </div>
  );
}

export function Part({ title, value }: { title: string; value: Json }): VNode {
  return (
    <div class="part">
      <div class="muted small">{title}</div>
      <JsonTree value={value} />
    </div>
  );
}

/** The inputs of a step that has yet to finish can be edited. */
export function Tasks({ tasks, step }: { tasks: TaskView[]; step: StepPlace }): VNode {
  const isOneOfFew = tasks.length <= FEW_TASKS;
  return (
    <Paged items={tasks}>{(task) => <Task key={task.id} task={task} step={step} isOneOfFew={isOneOfFew} />}</Paged>
  );
}
