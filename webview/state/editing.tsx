/** Editing in place. One draft is open at a time, and it outlives a refusal and a row that scrolls out of view. */
import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Json } from "../../src/protocol/values";
import type { ValuePath } from "../../src/protocol/client/views";
import { LinkButton } from "../shared/controls";
import { Problem } from "../shared/feedback";
import { act, call, isMovedOn } from "../shared/host";
import { parseJson, pretty } from "../shared/json";
import { reveal } from "../shared/revealed";
import { running, status } from "../shared/session";
import { Button, focusOnMount, focusWithinPage, TextInput } from "../shared/toolkit";
import { submitOnEnter, useSubmit } from "../shared/use-submit";

/** A longer value is edited in an editor tab. */
const INLINE_LIMIT = 50_000;

/** What is edited, as it was when the editor opened. A save names that checkpoint, and is refused at any other. */
interface Subject {
  /** Names the editor that shows it. */
  place: string;
  checkpointId: string;
  /** Where saving does something else than to make a checkpoint. */
  consequence?: string;
  save(value: Json): Promise<unknown>;
}

const draft = signal<Subject & { text: string; asText: boolean; opener: Element | null }>();
let justOpened = false;

// A draft belongs to its thread.
computed(() => status.value?.threadId).subscribe(() => (draft.value = undefined));

/** `asText` edits a string as it reads. Anything else is edited as JSON. */
export function startEditing(subject: Subject, value: Json, asText = false): void {
  const plain = asText && typeof value === "string";
  justOpened = true;
  draft.value = { ...subject, text: plain ? value : pretty(value), asText: plain, opener: document.activeElement };
}

/** Edits the whole of a value that the view may hold only in part. */
export async function startEditingAt(
  place: string,
  at: { checkpointId: string; path: ValuePath },
  asText = false,
): Promise<void> {
  const body = await act("langgraph/value", { ...at, spelled: true });
  if (!body) return;
  const save = (value: Json): Promise<unknown> => call("langgraph/setValue", { ...at, value });
  if (JSON.stringify(body.value).length > INLINE_LIMIT) await act("editor/editJson", at);
  else startEditing({ place, checkpointId: at.checkpointId, save }, body.value, asText);
}

export function isEditing(place: string): boolean {
  return draft.value?.place === place;
}

interface EditorProps {
  place: string;
  label: string;
}

function OpenEditor({ label }: EditorProps): VNode {
  const current = draft.value!;
  const input = useRef<HTMLElement>(null);
  const { problem, submit } = useSubmit();
  useLayoutEffect(() => {
    if (justOpened) {
      focusOnMount(input.current);
      reveal(input.current!.parentElement);
    }
    justOpened = false;
  }, []);

  const close = (): void => {
    draft.value = undefined;
    focusWithinPage(current.opener);
  };
  const confirm = (): void =>
    submit(async () => {
      const { text, asText, save } = draft.peek()!;
      await save(asText ? text : parseJson(text, "The value")).catch((error: unknown) => {
        throw isMovedOn(error) ? new Error("Nothing was saved, as another checkpoint is selected.") : error;
      });
      close();
    });

  const { checkpointId, consequence } = current;
  const goBack = (): void => void act("langgraph/rewind", { stopId: status.value?.stopId, checkpointId });
  const isElsewhere = status.value?.phase === "stopped" && status.value.cursorId !== checkpointId;

  return (
    <div class="editor column" onKeyDown={(event) => event.key === "Escape" && close()}>
      <TextInput
        label={label}
        rows={1}
        code={!current.asText}
        value={current.text}
        onInput={(text) => (draft.value = { ...current, text })}
        onKeyDown={submitOnEnter(confirm, !current.asText && !current.text.includes("\n"))}
        elementRef={input}
      />
      <Problem>{problem}</Problem>
      {isElsewhere && (
        <p class="muted small">
          You began this edit at another checkpoint. <LinkButton onClick={goBack}>Go back there</LinkButton>
        </p>
      )}
      <div class="buttons">
        <Button
          disabled={running.value}
          title={`Save${consequence ? "" : " as a new checkpoint"} (Ctrl+Enter)`}
          onClick={confirm}
        >
          Save
        </Button>
        <Button secondary onClick={close}>
          Cancel
        </Button>
        <span class="muted small">{consequence ?? "Saving runs nothing."}</span>
      </div>
    </div>
  );
}

export function Editor(props: EditorProps): VNode | null {
  return isEditing(props.place) ? <OpenEditor {...props} /> : null;
}
