/** Writes and sends the input of the next turn. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Json } from "../../../src/protocol/values";
import type { InputForm, Status } from "../../../src/protocol/client/views";
import { Tabs, ToolButton } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { oneLine } from "../../shared/format";
import { call, onMessage, remembered } from "../../shared/host";
import { MenuButton } from "../../shared/menu";
import { running } from "../../shared/session";
import { Button, Checkbox, focusOnMount } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { useSubmit } from "../../shared/use-submit";
import "./composer.css";
import { chatText, convert, draftOf, formatsOf, valueOf, type Draft, type Format } from "./draft";
import { DraftEditor } from "./draft-editor";
import { RunSettingsEditor, useRunSettings } from "./run-settings";

const LABELS: Record<Format, string> = { Text: "Message", Form: "Input", JSON: "Input as JSON" };
/** A graph whose form cannot be read still takes JSON. */
const NO_FORM: InputForm = { stateKeys: [], recentInputs: [] };

const straightThrough = remembered("straightThrough", false);

/** The extension may ask before the composer is drawn. */
const focusWanted = signal(false);
onMessage(({ kind }) => {
  if (kind === "focusComposer") focusWanted.value = true;
});

function placeholderOf(format: Format, { stateKeys }: InputForm): string {
  if (format === "Text") return "Message (Enter sends, Shift+Enter starts a new line)";
  return stateKeys.length > 0 ? `{ ${stateKeys.map((key) => `${JSON.stringify(key)}: …`).join(", ")} }` : "Any JSON";
}

function InputComposer({ form }: { form: InputForm }): VNode {
  const subject = { name: "The input", schema: form.inputSchema, chatKey: form.chatKey };
  const example = form.recentInputs[0] ?? form.sampleInput;
  const [draft, setDraft] = useState(() => draftOf(example, subject));
  const [showSettings, setShowSettings] = useState(form.contextSchema !== undefined);
  const settings = useRunSettings(form);
  const { problem, submit } = useSubmit();
  const editor = useRef<HTMLDivElement>(null);
  /** The draft before the last change of format. Going straight back restores it, as Text cannot hold every value. */
  const previous = useRef<{ from: Draft; to: Draft }>(null);

  useEffect(() => {
    if (focusWanted.value) focusOnMount(editor.current!.querySelector<HTMLElement>("vscode-text-area, select"));
    focusWanted.value = false;
  }, [focusWanted.value]);

  const send = (): void =>
    submit(async () => {
      const input = valueOf(draft, subject);
      if (input === undefined) throw new Error("There is nothing to send. Write an input first.");
      await call("langgraph/send", { input, stopOnEntry: !straightThrough.value, ...settings.read() });
      if (draft.format === "Text") setDraft((now) => (now === draft ? { format: "Text", text: "" } : now));
    });

  const switchTo = (format: Format): void =>
    submit(() => {
      const last = previous.current;
      const next = last?.to === draft && last.from.format === format ? last.from : convert(draft, format, subject);
      previous.current = { from: draft, to: next };
      setDraft(next);
    });

  const offer = (input: Json, prefix = ""): { label: string; run(): void } => ({
    label: prefix + oneLine(chatText(input, form.chatKey) ?? input, 80),
    run: () => submit(() => setDraft(draftOf(input, subject))),
  });
  const offers = form.recentInputs.map((input) => offer(input));
  if (form.sampleInput !== undefined) offers.push(offer(form.sampleInput, "Sample: "));

  return (
    <section class="composer column" aria-label="Composer">
      <div class="composer-fields column">
        {showSettings && <RunSettingsEditor settings={settings} send={send} />}
        <div ref={editor}>
          <DraftEditor
            label={LABELS[draft.format]}
            placeholder={placeholderOf(draft.format, form)}
            draft={draft}
            onChange={setDraft}
            submit={send}
          />
        </div>
      </div>
      <Problem>{problem}</Problem>
      <div class="composer-options">
        <Tabs
          label="Input format"
          tabs={formatsOf(draft, subject, example)}
          selected={draft.format}
          onSelect={switchTo}
        />
        <MenuButton icon="history" label="Recent Inputs" disabled={offers.length === 0} items={offers} />
        <ToolButton
          icon="settings"
          label={`${showSettings ? "Hide" : "Show"} context and configurable`}
          onClick={() => setShowSettings(!showSettings)}
        />
        <span class="grow" />
        <Checkbox
          label="Run straight through"
          title="Do not stop before the first node. Breakpoints still hold."
          checked={straightThrough.value}
          onChange={(checked) => (straightThrough.value = checked)}
        />
        <Button disabled={running.value} title="Start a new turn from the cursor" onClick={send}>
          Send
        </Button>
      </div>
    </section>
  );
}

export function Composer({ status }: { status: Status }): VNode | null {
  // A run adds a recent input, and a reload may change the schema.
  const answer = useRequest("langgraph/inputForm", {}, `${status.tipId} ${status.diagramVersion}`);
  const form = answer.body ?? (answer.error ? NO_FORM : undefined);
  return form ? <InputComposer form={form} /> : null;
}
