/** Approve, Edit and Reject for each tool call that an agent wants to make. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Json } from "../../../src/protocol/values";
import { Icon, LinkButton } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { visible } from "../../shared/format";
import { parseObject, pretty } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { Button, focusOnMount, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import type { Decision, ToolApproval, ToolRequest } from "./tool-approval";

const DRAFTS = {
  edit: { button: "Edit", field: "Arguments", confirm: "Approve Edited Call" },
  reject: { button: "Reject", field: "Reason for the model (optional)", confirm: "Reject Call" },
  respond: { button: "Respond", field: "Result to give in place of the tool's", confirm: "Send Response" },
} as const;
type DraftKind = keyof typeof DRAFTS;

const DECIDED = { approve: "Approved", edit: "Approved with edits", reject: "Rejected", respond: "Answered" };

function Choices({ request, decide }: { request: ToolRequest; decide(decision: Decision): Promise<void> }): VNode {
  const [kind, setKind] = useState<DraftKind>();
  const [text, setText] = useState("");
  const { problem, submit } = useSubmit();
  const open = (next: DraftKind): void => {
    setKind(next);
    setText(next === "edit" ? pretty(request.args) : "");
  };

  if (!kind) {
    const offered = (Object.keys(DRAFTS) as DraftKind[]).filter((type) => request.allowed.includes(type));
    return (
      <>
        <div class="buttons">
          {request.allowed.includes("approve") && (
            <Button onClick={() => submit(() => decide({ type: "approve" }))}>Approve</Button>
          )}
          {offered.map((type) => (
            <Button key={type} secondary onClick={() => open(type)}>
              {DRAFTS[type].button}
            </Button>
          ))}
        </div>
        <Problem>{problem}</Problem>
      </>
    );
  }

  const confirm = (): void =>
    submit(() =>
      decide(kind === "edit" ? { type: kind, args: parseObject(text, "The edit") } : { type: kind, message: text }),
    );
  return (
    <div class="column">
      <TextInput
        label={DRAFTS[kind].field}
        placeholder={DRAFTS[kind].field}
        rows={1}
        code={kind === "edit"}
        value={text}
        onInput={setText}
        onKeyDown={submitOnEnter(confirm, kind !== "edit")}
        elementRef={focusOnMount}
      />
      <Problem>{problem}</Problem>
      <div class="buttons">
        <Button onClick={confirm}>{DRAFTS[kind].confirm}</Button>
        <Button secondary onClick={() => setKind(undefined)}>
          Cancel
        </Button>
      </div>
    </div>
  );
}

/** The answer goes once every call has a decision. */
export function ToolApprovalForm(props: { approval: ToolApproval; answer(value: Json): Promise<void> }): VNode {
  const { approval, answer } = props;
  const [decisions, setDecisions] = useState<(Decision | undefined)[]>(approval.requests.map(() => undefined));

  async function decide(index: number, decision: Decision | undefined): Promise<void> {
    const next = decisions.with(index, decision);
    if (next.every((one) => one !== undefined)) await answer(approval.answer(next));
    setDecisions(next);
  }

  return (
    <>
      {approval.requests.map((request, index) => {
        const decision = decisions[index];
        // The middleware's default description only repeats the name and the arguments.
        const description = request.description?.split(`\n\nTool: ${request.name}\nArgs:`)[0];
        return (
          <div class="tool-request column" role="group" aria-label={`Call of ${request.name}`}>
            <div class="line">
              <Icon name="tools" /> <strong>{visible(request.name)}</strong>
            </div>
            {description && <LongText text={description} start={400} />}
            <div>
              <JsonTree value={decision?.type === "edit" ? decision.args : request.args} />
            </div>
            {decision ? (
              <p>
                {DECIDED[decision.type]}. <LinkButton onClick={() => void decide(index, undefined)}>Change</LinkButton>
              </p>
            ) : (
              <Choices request={request} decide={(made) => decide(index, made)} />
            )}
          </div>
        );
      })}
    </>
  );
}
