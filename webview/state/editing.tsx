/** Editing in place. One draft is open at a time, and it outlives a refusal and a row that scrolls out of view. */
import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Json } from "../../src/protocol/values";
import type { ValuePath } from "../../src/protocol/client/views";
import { Problem } from "../shared/feedback";
import { act, call } from "../shared/host";
import { parseJson, pretty } from "../shared/json";
import { running, status } from "../shared/session";
import { Button, focusOnMount, TextInput } from "../shared/toolkit";
import { submitOnEnter, useSubmit } from "../shared/use-submit";

/** A longer value is edited in an editor tab. */
const INLINE_LIMIT = 50_000;

/** `place` names the editor that shows it. */
const draft = signal<{ place: string; text: string; asText: boolean; opener: Element | null }>();
let justOpened = false;

// A draft belongs to its thread.
computed(() => status.value?.threadId).subscribe(() => (draft.value = undefined));

/** `asText` edits a string as it reads. Anything else is edited as JSON. */
export function startEditing(place: string, value: Json, asText = false): void {
  const plain = asText && typeof value === "string";
  justOpened = true;
  draft.value = { place, text: plain ? value : pretty(value), asText: plain, opener: document.activeElement };
}

/** Edits the whole of a value that the view may hold only in part. */
export async function startEditingAt(place: string, path: ValuePath, asText = false): Promise<void> {
  const body = await act("langgraph/value", { path });
  if (!body) return;
  if (JSON.stringify(body.value).length > INLINE_LIMIT) await act("editor/editJson", { path });
  else startEditing(place, body.value, asText);
}

export function isEditing(place: string): boolean {
  return draft.value?.place === place;
}

export function saveAt(path: ValuePath): (value: Json) => Promise<unknown> {
  return (value) => call("langgraph/setValue", { path, value });
}

interface EditorProps {
  place: string;
  label: string;
  save(value: Json): Promise<unknown>;
}

function OpenEditor({ label, save }: EditorProps): VNode {
  const current = draft.value!;
  const input = useRef<HTMLElement>(null);
  const { problem, submit } = useSubmit();
  useLayoutEffect(() => {
    if (justOpened) focusOnMount(input.current);
    justOpened = false;
  }, []);

  const close = (): void => {
    draft.value = undefined;
    if (current.opener instanceof HTMLElement) current.opener.focus({ preventScroll: true });
  };
  const confirm = (): void =>
    submit(async () => {
      const { text, asText } = draft.peek()!;
      await save(asText ? text : parseJson(text, "The value"));
      close();
    });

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
      <div class="buttons">
        <Button disabled={running.value} title="Save as a new checkpoint (Ctrl+Enter)" onClick={confirm}>
          Save
        </Button>
        <Button secondary onClick={close}>
          Cancel
        </Button>
        <span class="muted small">Saving runs nothing.</span>
      </div>
    </div>
  );
}

export function Editor(props: EditorProps): VNode | null {
  return isEditing(props.place) ? <OpenEditor {...props} /> : null;
}
