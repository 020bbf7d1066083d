/** The questions of `interrupt()`. Several are answered one by one, and sent together. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Json, JsonObject } from "../../../src/protocol/values";
import type { InterruptView } from "../../../src/protocol/client/views";
import { LinkButton, Paged, Tabs } from "../../shared/controls";
import { Notice, Problem } from "../../shared/feedback";
import { nodeLabel, oneLine, shortId } from "../../shared/format";
import { act, call } from "../../shared/host";
import { parseJson } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { Button, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { readToolApproval } from "./tool-approval";
import { ToolApprovalForm } from "./tool-approval-form";

const FORMATS = ["Text", "JSON"] as const;

function AnswerForm({ label, answer }: { label: string; answer(value: Json): Promise<void> }): VNode {
  const [format, setFormat] = useState<(typeof FORMATS)[number]>("Text");
  const [text, setText] = useState("");
  const { problem, submit } = useSubmit();
  const send = (): void => submit(() => answer(format === "Text" ? text : parseJson(text, "The answer")));
  return (
    <div class="column">
      <TextInput
        label={label}
        placeholder={format === "Text" ? "Your answer" : 'Any JSON value, such as true or {"choice": 2}'}
        rows={1}
        code={format === "JSON"}
        value={text}
        onInput={setText}
        onKeyDown={submitOnEnter(send, format === "Text")}
      />
      <Problem>{problem}</Problem>
      <div class="line">
        <Tabs label="Answer format" tabs={FORMATS} selected={format} onSelect={setFormat} />
        <span class="grow" />
        <Button onClick={send}>Answer</Button>
      </div>
    </div>
  );
}

export function Questions({ interrupts }: { interrupts: InterruptView[] }): VNode {
  const [answers, setAnswers] = useState<JsonObject>({});
  const answered = Object.keys(answers).length;

  async function answer(interruptId: string, value: Json): Promise<void> {
    const all = { ...answers, [interruptId]: value };
    if (interrupts.length === 1) await call("langgraph/resume", { value, interruptId });
    else if (interrupts.every(({ id }) => id in all)) await call("langgraph/resumeAll", { answers: all });
    else setAnswers(all);
  }

  function question({ id, node, value }: InterruptView): VNode {
    const approval = readToolApproval(value);
    const { [id]: given, ...others } = answers;
    return (
      <Notice key={id} kind="info" icon="question" label={`Question from ${nodeLabel(node)}`}>
        <p>
          <strong>{approval ? "Review before the tools run" : `Question from ${nodeLabel(node)}`}</strong>{" "}
          {interrupts.length > 1 && <span class="muted small">{shortId(id)}</span>}
        </p>
        {!approval && (
          <div>
            <JsonTree value={value} />
          </div>
        )}
        {given !== undefined ? (
          <p>
            Your answer: {oneLine(given)} <LinkButton onClick={() => setAnswers(others)}>Change</LinkButton>
          </p>
        ) : approval ? (
          <ToolApprovalForm approval={approval} answer={(reply) => answer(id, reply)} />
        ) : (
          <AnswerForm label={`Answer to ${nodeLabel(node)}`} answer={(reply) => answer(id, reply)} />
        )}
      </Notice>
    );
  }

  return (
    <>
      {interrupts.length > 1 && (
        <p class="muted" role="status">
          {answered} of {interrupts.length} answered. The run goes on when all are.{" "}
          {answered > 0 && (
            <LinkButton onClick={() => void act("langgraph/resumeAll", { answers })}>Send these now</LinkButton>
          )}
        </p>
      )}
      <Paged items={interrupts}>{question}</Paged>
    </>
  );
}
