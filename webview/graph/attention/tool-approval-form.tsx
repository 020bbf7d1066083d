/** Approve, Edit and Reject for each tool call that an agent wants to make. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { InterruptView } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import { Disclosure, Icon, LinkButton } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { visible } from "../../shared/format";
import { isMovedOn } from "../../shared/host";
import { parseObject, pretty } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { Button, focusOnMount, focusWithinPage, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { changeWork, workOn, type CallDraft } from "./answers";
import { reveal } from "./scroller";
import type { Decision, ToolApproval, ToolRequest } from "./tool-approval";

const DRAFTS = {
  edit: { button: "Edit", field: "Arguments", confirm: "Approve Edited Call" },
  reject: { button: "Reject", field: "Reason for the model (optional)", confirm: "Reject Call" },
  respond: { button: "Respond", field: "Your response, in place of the tool's", confirm: "Send Response" },
} as const;
type DraftKind = keyof typeof DRAFTS;

const DECIDED = {
  approve: { icon: "check", text: "Approved" },
  edit: { icon: "check", text: "Approved with edits" },
  reject: { icon: "close", text: "Rejected" },
  respond: { icon: "reply", text: "Answered" },
  ignore: { icon: "close", text: "Ignored" },
};

interface CallProps {
  request: ToolRequest;
  decision: Decision | undefined;
  draft: CallDraft | undefined;
  setDraft(draft: CallDraft | undefined): void;
  decide(decision: Decision | undefined): Promise<void>;
}

function DraftForm(props: CallProps & { draft: CallDraft; takesFocus: boolean }): VNode {
  const { request, draft, setDraft, decide, takesFocus } = props;
  const { problem, submit } = useSubmit();
  const { kind, text = kind === "edit" ? pretty(request.args) : "" } = draft;
  const confirm = (): void =>
    submit(() =>
      decide(kind === "edit" ? { type: kind, args: parseObject(text, "The edit") } : { type: kind, message: text }),
    );
  return (
    <>
      <TextInput
        label={DRAFTS[kind].field}
        placeholder={DRAFTS[kind].field}
        rows={1}
        code={kind === "edit"}
        value={text}
        onInput={(text) => setDraft({ kind, text })}
        onKeyDown={submitOnEnter(confirm, kind !== "edit")}
        elementRef={takesFocus ? focusOnMount : undefined}
      />
      <div class="reply column">
        <Problem>{problem}</Problem>
        <div class="buttons">
          <Button onClick={confirm}>{DRAFTS[kind].confirm}</Button>
          <Button secondary onClick={() => setDraft(undefined)}>
            Cancel
          </Button>
        </div>
      </div>
    </>
  );
}

function Call(props: CallProps): VNode {
  const { request, decision, draft, setDraft, decide } = props;
  const { name, allowed, description, descriptionBeforeEdit } = request;
  const { problem, submit } = useSubmit();
  // A draft that comes back with its card takes no focus.
  const isJustOpened = useRef(false);
  const open = (kind: DraftKind): void => {
    isJustOpened.current = true;
    setDraft({ kind });
  };
  const decideAtOnce = (type: "approve" | "ignore") => (): void =>
    submit(() =>
      decide({ type }).catch((error: unknown) => {
        if (!isMovedOn(error)) throw error;
      }),
    );
  const offered = (Object.keys(DRAFTS) as DraftKind[]).filter((type) => allowed.includes(type));
  return (
    <div class="tool-request column" role="group" tabIndex={-1} aria-label={`Call of ${name}`} data-open={!decision}>
      <div class="call-title line">
        <strong>{visible(name)}</strong>
        {decision && (
          <>
            <Icon name={DECIDED[decision.type].icon} /> {DECIDED[decision.type].text}
            <span>
              <LinkButton onClick={() => void decide(undefined)}>Change</LinkButton>
            </span>
          </>
        )}
        {!decision && !draft && (
          <div class="buttons">
            {allowed.includes("approve") && <Button onClick={decideAtOnce("approve")}>Approve</Button>}
            {offered.map((type) => (
              <Button key={type} secondary onClick={() => open(type)}>
                {DRAFTS[type].button}
              </Button>
            ))}
            {allowed.includes("ignore") && (
              <Button secondary onClick={decideAtOnce("ignore")}>
                Ignore
              </Button>
            )}
          </div>
        )}
      </div>
      <Problem>{problem}</Problem>
      {description && (
        <div class="muted">
          <LongText text={description} markdown={request.isMarkdown} start={400} />
        </div>
      )}
      {descriptionBeforeEdit && (
        <Disclosure title="Its description from before your edit" class="muted">
          <LongText text={descriptionBeforeEdit} start={400} />
        </Disclosure>
      )}
      {draft?.kind !== "edit" && (
        <div class="arguments">
          <JsonTree value={decision?.type === "edit" ? decision.args : request.args} />
        </div>
      )}
      {decision && "message" in decision && decision.message && <LongText text={decision.message} start={200} />}
      {!decision && draft && <DraftForm {...props} draft={draft} takesFocus={isJustOpened.current} />}
    </div>
  );
}

/** The answer goes once every call has a decision. */
export function ToolApprovalForm(props: {
  question: InterruptView;
  approval: ToolApproval;
  answer(value: Json): Promise<void>;
}): VNode {
  const { question, approval, answer } = props;
  const { decisions, drafts } = workOn(question);
  const calls = useRef<HTMLDivElement>(null);
  const decided = Object.values(decisions).filter(Boolean).length;
  useLayoutEffect(() => {
    if (decided > 0) reveal(calls.current!.querySelector("[data-open=true]"));
  }, [decided]);

  async function decide(index: number, decision: Decision | undefined): Promise<void> {
    const next = { ...decisions, [index]: decision };
    const all = approval.requests.map((_, at) => next[at]);
    const isComplete = all.every((one) => one !== undefined);
    if (isComplete) await answer(approval.answer(all));
    // An answer that has gone out leaves nothing to keep.
    if (isComplete && workOn(question).answer === undefined) return;
    const work = { decisions: next, drafts: { ...drafts, [index]: undefined }, isDropped: false };
    changeWork(question, isComplete ? work : { ...work, answer: undefined });
    // The button that had the focus goes, and Tab leads on from here to the next call.
    focusWithinPage(calls.current?.children[index]);
  }

  return (
    <div class="column" ref={calls}>
      {approval.requests.map((request, index) => (
        <Call
          request={request}
          decision={decisions[index]}
          draft={drafts[index]}
          setDraft={(draft) => changeWork(question, { drafts: { ...drafts, [index]: draft } })}
          decide={(made) => decide(index, made)}
        />
      ))}
    </div>
  );
}
