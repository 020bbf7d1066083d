/** What a removal or a repair would do, and the choices that it leaves. */
import type { VNode } from "preact";
import type { Removal, RequestInput } from "../../../src/protocol/client/requests";
import { inParentsText } from "../../../src/protocol/client/wording";
import { counted } from "../../../src/protocol/counted";
import { Paged } from "../../shared/controls";
import { visible } from "../../shared/format";
import { act } from "../../shared/host";
import { Button, focusOnMount, TextInput } from "../../shared/toolkit";
import { submitOnEnter } from "../../shared/use-submit";
import { Brief } from "./brief";

type Options = Pick<RequestInput<"langgraph/repairMessages">, "preview" | "withParents" | "waiting">;
export type Request = (options: Options) => Promise<Removal | undefined>;

export interface Proposal {
  reason: string;
  request: Request;
  removal: Removal;
  /** Of a trim: the number as the user has typed it. */
  keep?: string;
  /** The number that `removal` is for. */
  previewed?: string;
}

interface PreviewProps {
  proposal: Proposal;
  checkpointId: string;
  onKeep(text: string): void;
  close(): void;
}

interface Choice {
  label: string;
  title?: string;
  run(): unknown;
}

/** The first is the usual one. */
function choicesOf({ proposal: { request, removal }, checkpointId, close }: PreviewProps): Choice[] {
  const { removed, mends, waiting, inParents } = removal;
  const apply = (options: Options) => () => request(options).then((done) => done && close());
  const choices: Choice[] = [];
  if (inParents) {
    choices.push(
      { label: mends ? "Repair Everywhere" : "Remove Everywhere", run: apply({ withParents: true }) },
      { label: "Only in the Subgraph", run: apply({}) },
    );
  } else if (mends || removed.length > 0) {
    choices.push({
      label: mends || waiting ? "Repair" : `Remove ${counted(removed.length, "Message")}`,
      run: apply({}),
    });
  }
  if (!waiting) return choices;
  const run: Choice = {
    label: "Run the Call",
    title: waiting.areNext ? "Run the pending step, and stop after it" : "Continue",
    run: () => act("editor/debug", { action: waiting.areNext ? "next" : "continue", checkpointId }),
  };
  return [
    // What else is wrong is repaired first, or the model would be sent it.
    ...(choices.length > 0 ? choices : [run]),
    { label: "Drop It", title: "Remove the call", run: apply({ waiting: "drop", withParents: true }) },
    {
      label: "Give It an Error Result",
      title: "The tool does not run, and the model reads that it was interrupted",
      run: apply({ waiting: "fail", withParents: true }),
    },
  ];
}

export function Preview(props: PreviewProps): VNode {
  const { proposal, onKeep, close } = props;
  const { reason, keep, previewed, removal } = proposal;
  const { messages, mends = [], note, waiting, inParents } = removal;
  const isChange = messages.length + mends.length > 0;
  const valid = keep === undefined || /^\d+$/.test(keep);
  const choices = valid ? choicesOf(props) : [];
  // Only what the preview shows may go, and that follows the typing a moment later.
  const choose = (choice: Choice | undefined) => (): void => void (keep === previewed && choice?.run());
  return (
    <div
      class="preview column"
      role="dialog"
      aria-label="Remove messages"
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      {keep !== undefined && (
        <div class="line keep">
          Keep the last{" "}
          <TextInput
            label="Messages to keep"
            value={keep}
            offer={0}
            onInput={onKeep}
            onKeyDown={submitOnEnter(choose(choices[0]), true)}
            elementRef={focusOnMount}
          />
        </div>
      )}
      {(isChange || !waiting) && <p>{valid ? reason : "Enter a whole number."}</p>}
      {valid && note && <p>{visible(note)}</p>}
      {valid && isChange && (
        <div class="preview-list">
          <Paged items={messages}>{(message) => <Brief message={message} change="removed" />}</Paged>
          {mends.map((mend) => (
            <p key={mend}>{visible(mend)}</p>
          ))}
        </div>
      )}
      {valid && !isChange && !waiting && <p class="muted">There is nothing to remove.</p>}
      {valid && inParents && <p>{inParentsText(inParents, messages.length)}</p>}
      <div class="buttons">
        {choices.map((choice, index) => (
          <Button
            key={choice.label}
            secondary={index > 0}
            title={choice.title}
            elementRef={index === 0 && keep === undefined ? focusOnMount : undefined}
            onClick={choose(choice)}
          >
            {choice.label}
          </Button>
        ))}
        <Button secondary onClick={close}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
