/** The questions of `interrupt()`. Several are answered one by one, and sent together. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Status } from "../../../src/protocol/client/status";
import type { Json, JsonObject } from "../../../src/protocol/values";
import type { InterruptView, Overview } from "../../../src/protocol/client/views";
import { Icon, LinkButton, Paged, Tabs, ToolButton } from "../../shared/controls";
import { Notice, Problem } from "../../shared/feedback";
import { nodeLabel, oneLine } from "../../shared/format";
import { act, call } from "../../shared/host";
import { parseJson } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { Button, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { changeWork, forgetWork, workOn } from "./answers";
import { reveal } from "./scroller";
import { readToolApproval } from "./tool-approval";
import { ToolApprovalForm } from "./tool-approval-form";

type Asked = NonNullable<Overview["pastInterrupts"]>[number];

/** What follows a decision, where that is not plain Continue. */
export const AFTERWARDS: Record<Status["pace"], string> = {
  continue: "",
  next: "The run then goes on as Step.",
  stepIn: "The run then goes on as Into.",
  stepOut: "The run then goes on as Out.",
};

const FORMATS = ["Text", "JSON"] as const;

function AnswerForm({ question, answer }: { question: InterruptView; answer(value: Json): Promise<void> }): VNode {
  const { format, text } = workOn(question);
  const { problem, submit } = useSubmit();
  const send = (): void => submit(() => answer(format === "Text" ? text : parseJson(text, "The answer")));
  return (
    <div class="reply column">
      <Problem>{problem}</Problem>
      <div class="answer-line line">
        <TextInput
          label={`Answer to ${nodeLabel(question.node)}`}
          placeholder={format === "Text" ? "Your answer" : 'JSON, such as true or {"choice": 2}'}
          rows={1}
          code={format === "JSON"}
          value={text}
          onInput={(text) => changeWork(question, { text })}
          onKeyDown={submitOnEnter(send, format === "Text")}
        />
        <Tabs
          label="Answer format"
          tabs={FORMATS}
          selected={format}
          onSelect={(format) => changeWork(question, { format })}
        />
        <Button onClick={send}>Answer</Button>
      </div>
    </div>
  );
}

function Outdated({ question, stopId }: { question: InterruptView; stopId: number }): VNode {
  const node = nodeLabel(question.node);
  const askAgain = (
    <Button onClick={() => void act("langgraph/askAgain", { stopId, keepPace: true })}>Ask Again</Button>
  );
  return (
    <Notice kind="warning" label={`Question from ${node}`} actions={askAgain}>
      <strong>The question from {node} is out of date</strong>
      <p class="muted">It was asked before your edit. Ask Again runs {node} up to its question, with the new values.</p>
    </Notice>
  );
}

interface QuestionProps {
  question: Asked;
  /** Shown beside the title. */
  remark: string;
  isPast: boolean;
  answer(value: Json): Promise<void>;
}

function Question({ question, remark, isPast, answer }: QuestionProps): VNode {
  const { node, value } = question;
  const { answer: given, decisions, isDropped, isByHand } = workOn(question);
  const known = readToolApproval(value);
  const approval = isByHand ? undefined : known;
  const calls = approval?.requests.length ?? 0;
  const takeBack = (): void => changeWork(question, { answer: undefined });
  const switchForm = (): void =>
    changeWork(question, { isByHand: !isByHand, format: "JSON", answer: undefined, decisions: {} });
  return (
    <Notice kind="info" icon={isPast ? "history" : "question"} label={`Question from ${nodeLabel(node)}`}>
      <div class="question-title line" data-unanswered={given === undefined}>
        <strong class="clip" title={nodeLabel(node)}>
          {approval ? `Review ${calls > 1 ? "these calls" : "this call"}` : `Question from ${nodeLabel(node)}`}
        </strong>
        {calls > 1 && (
          <span class="progress muted" role="status" title="The run goes on when all are decided.">
            {Object.values(decisions).filter(Boolean).length} of {calls} decided.
          </span>
        )}
        <span class="muted clip grow" title={remark}>
          {remark}
        </span>
        {known && (
          <ToolButton
            icon={isByHand ? "checklist" : "json"}
            label={isByHand ? "Decide with buttons" : "Write the answer as JSON"}
            onClick={switchForm}
          />
        )}
      </div>
      {isPast && (
        <p class="muted">
          {question.answer === undefined
            ? "It was asked here."
            : known
              ? "It was decided here."
              : `You answered ${oneLine(JSON.stringify(question.answer), 80)}.`}{" "}
          A new answer starts a branch.
        </p>
      )}
      {isDropped && (
        <p class="problem" role="status">
          <Icon name="warning" /> The values have changed since you decided. Decide again.
        </p>
      )}
      {approval && <ToolApprovalForm question={question} approval={approval} answer={answer} />}
      {!approval && (
        <div>
          <JsonTree value={value} />
        </div>
      )}
      {!approval && given === undefined && <AnswerForm question={question} answer={answer} />}
      {!approval && given !== undefined && (
        <p>
          Your answer: {oneLine(given)} <LinkButton onClick={takeBack}>Change</LinkButton>
        </p>
      )}
    </Notice>
  );
}

function answersTo(questions: InterruptView[]): JsonObject {
  const given = questions.map((question) => [question.id, workOn(question).answer] as const);
  return Object.fromEntries(given.flatMap(([id, answer]) => (answer === undefined ? [] : [[id, answer]])));
}

export function Questions({
  overview,
  status: { stopId, pace },
}: {
  overview: Overview;
  status: Status;
}): VNode | null {
  const interrupts: Asked[] = overview.pastInterrupts ?? overview.interrupts;
  const answers = answersTo(interrupts);
  const answered = Object.keys(answers).length;
  const { problem, submit } = useSubmit();
  const cards = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (answered > 0) reveal(cards.current?.querySelector(".notice:has([data-unanswered=true])"));
  }, [answered]);
  if (interrupts.length === 0) return null;

  async function send(all: JsonObject): Promise<void> {
    const only = interrupts.length === 1 ? interrupts[0]!.id : undefined;
    if (only) await call("langgraph/resume", { stopId, interruptId: only, value: all[only] ?? null, keepPace: true });
    else await call("langgraph/resumeAll", { stopId, answers: all, keepPace: true });
    forgetWork(Object.keys(all));
  }

  async function answer(question: InterruptView, value: Json): Promise<void> {
    const all = { ...answers, [question.id]: value };
    if (interrupts.every(({ id }) => id in all)) await send(all);
    else changeWork(question, { answer: value, isDropped: false });
  }

  return (
    <div class="column" ref={cards}>
      {interrupts.length > 1 && (
        <p class="muted" role="status">
          {answered} of {interrupts.length} answered. The run goes on when all are.{" "}
          {answered > 0 && <LinkButton onClick={() => submit(() => send(answers))}>Send these now</LinkButton>}
        </p>
      )}
      <Problem>{problem}</Problem>
      <Paged items={interrupts}>
        {(question, index) =>
          question.outdated ? (
            <Outdated key={question.id} question={question} stopId={stopId} />
          ) : (
            <Question
              key={question.id}
              question={question}
              remark={interrupts.length > 1 ? `Question ${index + 1} of ${interrupts.length}` : AFTERWARDS[pace]}
              isPast={overview.pastInterrupts !== undefined}
              answer={(value) => answer(question, value)}
            />
          )
        }
      </Paged>
    </div>
  );
}
