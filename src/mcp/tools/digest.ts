/** A thread's digest as a tool's result. */
import { distinctFindings } from "../../protocol/client/findings";
import { counted } from "../../protocol/counted";
import { digestOf } from "../../session/digest/digest";
import { endingOf } from "../../session/digest/outline";
import { findingsOnBranch } from "../../session/inspect/queries";
import { openInterrupts } from "../../session/position";
import type { Scene } from "../../session/scene";
import { idText, PAGE_LENGTH, type Answer } from "../answer";
import type { Workspace } from "../workspace";

const ENDINGS = {
  end: [
    "has finished",
    "if a value is wrong, who_wrote or search_thread finds its step. show_call has what a model saw.",
  ],
  error: ["stopped with an error", "fix the code and save it, then continue_thread retries the failed step."],
  interrupt: ["waits for an answer", "continue_thread with `answer` answers it."],
  approval: ["waits for approval", "continue_thread approves, and goes on."],
  paused: ["has steps left to run", "continue_thread goes on."],
};
const DETAILS =
  "For what is cut or left out: show_thread with `step` has one step in detail, and read_value has whole values.";

export function threadAnswer(scene: Scene, { hide }: Workspace, length = PAGE_LENGTH): Answer {
  const { thread, position, error } = scene;
  const status = error ? "error" : endingOf(scene);
  const questions = openInterrupts(thread, position).length;
  const [ending, advice] = ENDINGS[status === "interrupt" && questions === 0 ? "approval" : status];
  const findings = distinctFindings(findingsOnBranch(scene)).length;
  const found = findings > 0 ? ` It has ${counted(findings, "finding")}, of what LangGraph keeps quiet about.` : "";
  const byIds = questions > 1 ? ' Give it as {"INTERRUPT ID": answer}.' : "";
  const afterFindings =
    findings > 0 && status === "end"
      ? "look at the findings. After a fix, continue_thread with fromStep runs a step again. Also, "
      : "";
  return {
    lead: `Thread ${idText(thread.id)} ${ending}.${found}`,
    data: digestOf(thread, undefined, { length, isForTool: true, hide, error }),
    next:
      position.length === 0
        ? "nothing was stored. Correct the input, and call run_graph again."
        : `${afterFindings}${advice}${byIds} ${DETAILS}`,
  };
}

export function stepAnswer({ thread }: Scene, step: string, { hide }: Workspace): Answer {
  return {
    lead: `Step ${step} of thread ${idText(thread.id)}.`,
    data: digestOf(thread, step, { length: PAGE_LENGTH, isForTool: true, hide }),
    next: "for what is cut, show_call and read_value with this `step` have whole calls and values. continue_thread with it as fromStep runs it again on today's code.",
  };
}
