/** The questions of `interrupt()`. Several are answered one by one, and sent together. */
import type { VNode } from "preact";
import type { Json, JsonObject } from "../../../src/protocol/values";
import type { InterruptView } from "../../../src/protocol/client/views";
import { Icon, LinkButton, Paged, Tabs } from "../../shared/controls";
import { Notice, Problem } from "../../shared/feedback";
import { nodeLabel, oneLine, shortId } from "../../shared/format";
import { act, call } from "../../shared/host";
import { parseJson } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { Button, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { changeWork, forgetWork, workOn } from "./answers";
import { readToolApproval } from "./tool-approval";
import { ToolApprovalForm } from "./tool-approval-form";

const FORMATS = ["Text", "JSON"] as const;

function AnswerForm({ question, answer }: { question: InterruptView; answer(value: Json): Promise<void> }): VNode {
  const { format, text } = workOn(question);
  const { problem, submit } = useSubmit();
  const send = (): void => submit(() => answer(format === "Text" ? text : parseJson(text, "The answer")));
  return (
    <div class="column">
      <TextInput
        label={`Answer to ${nodeLabel(question.node)}`}
        placeholder={format === "Text" ? "Your answer" : 'Any JSON value, such as true or {"choice": 2}'}
        rows={1}
        code={format === "JSON"}
        value={text}
        onInput={(text) => changeWork(question, { text })}
        onKeyDown={submitOnEnter(send, format === "Text")}
      />
      <Problem>{problem}</Problem>
      <div class="line">
        <Tabs
          label="Answer format"
          tabs={FORMATS}
          selected={format}
          onSelect={(format) => changeWork(question, { format })}
        />
        <span class="grow" />
        <Button onClick={send}>Answer</Button>
      </div>
    </div>
  );
}

function Outdated({ question, stopId }: { question: InterruptView; stopId: number }): VNode {
  const node = nodeLabel(question.node);
  const askAgain = <Button onClick={() => void act("langgraph/askAgain", { stopId })}>Ask Again</Button>;
  return (
    <Notice kind="warning" label={`Question from ${node}`} actions={askAgain}>
      <strong>The question from {node} is out of date</strong>
      <p class="muted">It was asked before your edit. Ask Again runs {node} up to its question, with the new values.</p>
    </Notice>
  );
}

function Question({
  question,
  showsId,
  answer,
}: {
  question: InterruptView;
  showsId: boolean;
  answer(value: Json): Promise<void>;
}): VNode {
  const { id, node, value } = question;
  const approval = readToolApproval(value);
  const { answer: given, isDropped } = workOn(question);
  const takeBack = (): void => changeWork(question, { answer: undefined });
  return (
    <Notice kind="info" icon="question" label={`Question from ${nodeLabel(node)}`}>
      <p>
        <strong>{approval ? "Review before the tools run" : `Question from ${nodeLabel(node)}`}</strong>{" "}
        {showsId && <span class="muted small">{shortId(id)}</span>}
      </p>
      {isDropped && (
        <p class="problem" role="status">
          <Icon name="warning" /> The values have changed since you decided. Decide again.
        </p>
      )}
      {!approval && (
        <div>
          <JsonTree value={value} />
        </div>
      )}
      {given !== undefined ? (
        <p>
          Your answer: {oneLine(given)} <LinkButton onClick={takeBack}>Change</LinkButton>
        </p>
      ) : approval ? (
        <ToolApprovalForm question={question} approval={approval} answer={answer} />
      ) : (
        <AnswerForm question={question} answer={answer} />
      )}
    </Notice>
  );
}

function answersTo(questions: InterruptView[]): JsonObject {
  const given = questions.map((question) => [question.id, workOn(question).answer] as const);
  return Object.fromEntries(given.flatMap(([id, answer]) => (answer === undefined ? [] : [[id, answer]])));
}

export function Questions({ interrupts, stopId }: { interrupts: InterruptView[]; stopId: number }): VNode {
  const answers = answersTo(interrupts);
  const answered = Object.keys(answers).length;
  const { problem, submit } = useSubmit();

  async function send(all: JsonObject): Promise<void> {
    const only = interrupts.length === 1 ? interrupts[0]!.id : undefined;
    if (only) await call("langgraph/resume", { stopId, interruptId: only, value: all[only] ?? null });
    else await call("langgraph/resumeAll", { stopId, answers: all });
    forgetWork(Object.keys(all));
  }

  async function answer(question: InterruptView, value: Json): Promise<void> {
    const all = { ...answers, [question.id]: value };
    if (interrupts.every(({ id }) => id in all)) await send(all);
    else changeWork(question, { answer: value, isDropped: false });
  }

  return (
    <>
      {interrupts.length > 1 && (
        <p class="muted" role="status">
          {answered} of {interrupts.length} answered. The run goes on when all are.{" "}
          {answered > 0 && <LinkButton onClick={() => submit(() => send(answers))}>Send these now</LinkButton>}
        </p>
      )}
      <Problem>{problem}</Problem>
      <Paged items={interrupts}>
        {(question) =>
          question.outdated ? (
            <Outdated key={question.id} question={question} stopId={stopId} />
          ) : (
            <Question
              key={question.id}
              question={question}
              showsId={interrupts.length > 1}
              answer={(value) => answer(question, value)}
            />
          )
        }
      </Paged>
    </>
  );
}
