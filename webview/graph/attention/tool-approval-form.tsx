/** Approve, Edit and Reject for each tool call that an agent wants to make. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { InterruptView } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import { Icon, LinkButton } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { visible } from "../../shared/format";
import { isMovedOn } from "../../shared/host";
import { parseObject, pretty } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { Button, focusOnMount, focusWithinPage, TextInput } from "../../shared/toolkit";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { changeWork, workOn, type CallDraft } from "./answers";
import type { Decision, ToolApproval, ToolRequest } from "./tool-approval";

const DRAFTS = {
  edit: { button: "Edit", field: "Arguments", confirm: "Approve Edited Call" },
  reject: { button: "Reject", field: "Reason for the model (optional)", confirm: "Reject Call" },
  respond: { button: "Respond", field: "Result to give in place of the tool's", confirm: "Send Response" },
} as const;
type DraftKind = keyof typeof DRAFTS;

const DECIDED = { approve: "Approved", edit: "Approved with edits", reject: "Rejected", respond: "Answered" };

/** Room for the line that sticks to the top. */
const MARGIN_PX = 28;

/** Its start, if not all of it fits. `scrollIntoView` would also shift the frames around the page. */
function reveal(part: Element): void {
  const scroller = part.closest(".attention")!;
  const [box, frame] = [part.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const below = Math.max(0, box.bottom + MARGIN_PX / 2 - frame.bottom);
  scroller.scrollTop += Math.min(below, box.top - MARGIN_PX - frame.top);
}

interface ChoicesProps {
  request: ToolRequest;
  draft: CallDraft | undefined;
  setDraft(draft: CallDraft | undefined): void;
  decide(decision: Decision): Promise<void>;
}

function Choices({ request, draft, setDraft, decide }: ChoicesProps): VNode {
  const { problem, submit } = useSubmit();
  // A draft that comes back with its card takes no focus.
  const isJustOpened = useRef(false);
  const open = (kind: DraftKind): void => {
    isJustOpened.current = true;
    setDraft({ kind });
  };
  const approve = (): void =>
    submit(() =>
      decide({ type: "approve" }).catch((error: unknown) => {
        if (!isMovedOn(error)) throw error;
      }),
    );

  if (!draft) {
    const offered = (Object.keys(DRAFTS) as DraftKind[]).filter((type) => request.allowed.includes(type));
    return (
      <>
        <div class="buttons">
          {request.allowed.includes("approve") && <Button onClick={approve}>Approve</Button>}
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

  const { kind, text = kind === "edit" ? pretty(request.args) : "" } = draft;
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
        onInput={(text) => setDraft({ kind, text })}
        onKeyDown={submitOnEnter(confirm, kind !== "edit")}
        elementRef={isJustOpened.current ? focusOnMount : undefined}
      />
      <Problem>{problem}</Problem>
      <div class="buttons">
        <Button onClick={confirm}>{DRAFTS[kind].confirm}</Button>
        <Button secondary onClick={() => setDraft(undefined)}>
          Cancel
        </Button>
      </div>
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
  const { length } = approval.requests;
  const decided = approval.requests.filter((_, index) => decisions[index]).length;
  const calls = useRef<HTMLDivElement>(null);
  // The next call to decide is in view, and before the first decision so is what the card says above it.
  useLayoutEffect(() => {
    const buttons = calls.current!.querySelector(".buttons");
    const card = decided === 0 ? calls.current!.closest(".notice") : undefined;
    for (const part of [card, buttons?.closest(".tool-request"), buttons]) if (part) reveal(part);
  }, [decided]);

  async function decide(index: number, decision: Decision | undefined): Promise<void> {
    const next = { ...decisions, [index]: decision };
    const all = approval.requests.map((_, at) => next[at]);
    if (all.every((one) => one !== undefined)) return answer(approval.answer(all));
    changeWork(question, { decisions: next, drafts: { ...drafts, [index]: undefined }, isDropped: false });
    // The button that had the focus goes, and Tab leads on from here to the next call.
    focusWithinPage(calls.current?.querySelectorAll(".tool-request")[index]);
  }

  return (
    <div class="column" ref={calls}>
      {length > 1 && (
        <p class="progress muted" role="status">
          {decided} of {length} decided. The run goes on when all are.
        </p>
      )}
      {approval.requests.map((request, index) => {
        const decision = decisions[index];
        // The middleware's default description only repeats the name and the arguments.
        const description = request.description?.split(`\n\nTool: ${request.name}\nArgs:`)[0];
        return (
          <div class="tool-request column" role="group" tabIndex={-1} aria-label={`Call of ${request.name}`}>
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
              <Choices
                request={request}
                draft={drafts[index]}
                setDraft={(draft) => changeWork(question, { drafts: { ...drafts, [index]: draft } })}
                decide={(made) => decide(index, made)}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
