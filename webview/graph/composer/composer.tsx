/** Writes and sends the input of the next turn. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Status } from "../../../src/protocol/client/status";
import type { InputForm } from "../../../src/protocol/client/turns";
import { counted } from "../../../src/protocol/counted";
import type { Json } from "../../../src/protocol/values";
import type { Overview } from "../../../src/protocol/client/views";
import { withData } from "../../shared/attachments/data";
import { LinkButton, ToolButton } from "../../shared/controls";
import { SourceLink } from "../../shared/error-details";
import { Notice, Problem } from "../../shared/feedback";
import { oneLine, visible } from "../../shared/format";
import { call, remembered } from "../../shared/host";
import { MenuButton } from "../../shared/menu";
import { running } from "../../shared/session";
import { Button, Checkbox, focusWithinPage } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { useSubmit } from "../../shared/use-submit";
import { AttachedList, useAttaching } from "./attachments";
import "./composer.css";
import { Consequences, pendingAt, SendAnyway } from "./consequences";
import {
  afterSending,
  chatDraft,
  draftOf,
  firstDraft,
  valueOf,
  withAttached,
  type Draft,
  type Extras,
  type Format,
  type Subject,
} from "./draft";
import { DraftEditor } from "./draft-editor";
import { EntriesLine } from "./entries-line";
import { FormatTabs } from "./format-tabs";
import { RunSettingsEditor, SettingsSummary, useRunSettings } from "./run-settings";
import { StreamSwitch } from "./stream-switch";
import { useWantedFocus, wishFor } from "../use-wanted-focus";

const focusWish = wishFor("focusComposer");

const LABELS: Record<Format, string> = { Text: "Message", Form: "Input", JSON: "Input as JSON" };
const STILL_RUNNING = "The graph is running. Send this once it has stopped.";
/** A graph whose form cannot be read still takes JSON. */
const NO_FORM: InputForm = { stateKeys: [], recentInputs: [] };

/** For the items that the manifest adds to the context menu. */
const MENU_CONTEXT = JSON.stringify({ webviewSection: "composer" });

const straightThrough = remembered("straightThrough", false);

function placeholderOf(format: Format, { stateKeys }: InputForm): string {
  if (format === "Text") return "Message (Enter sends, Shift+Enter starts a new line)";
  return stateKeys.length > 0 ? `{ ${stateKeys.map((key) => `${JSON.stringify(key)}: …`).join(", ")} }` : "Any JSON";
}

function labelOf(input: Json, subject: Subject): string {
  const chat = chatDraft(input, subject);
  const attached = chat?.attachments ? ` (${counted(chat.attachments.length, "attachment")})` : "";
  return (oneLine(chat?.text ?? input, 80) + attached).trim();
}

function SentWith({ extras, leaveOut }: { extras: Extras; leaveOut(): void }): VNode {
  const entries = [...Object.entries(extras.message), ...Object.entries(extras.keys)];
  return <EntriesLine lead="Sent with" entries={entries} action="Leave out" onClick={leaveOut} />;
}

interface ComposerProps {
  status: Status;
  overview?: Overview;
}

function InputComposer({
  form,
  readForm,
  status,
  overview,
}: ComposerProps & { form: InputForm; readForm(): void }): VNode {
  const subject = { name: "The input", schema: form.inputSchema, chatKey: form.chatKey };
  const example = form.abbreviatedInputs?.[0]?.isCut ? undefined : (form.recentInputs[0] ?? form.sampleInput);
  // A graph that has never run shows its sample, also one that is more than a question.
  const firstOffer = (): Draft => (form.recentInputs.length > 0 ? firstDraft : draftOf)(example, subject);
  const [draft, setDraft] = useState(firstOffer);
  const [turns, setTurns] = useState(0);
  const [question, setQuestion] = useState<{ pending: string; stopId: number }>();
  const [showSettings, setShowSettings] = useState(form.contextSchema !== undefined);
  const settings = useRunSettings(form, useSignal({}));
  const { problem: refusal, submit, enqueue } = useSubmit();
  const problem = refusal === STILL_RUNNING && status.phase !== "running" ? undefined : refusal;
  const editor = useRef<HTMLDivElement>(null);
  /** A form whose question has been sent would still give an input, an empty one. */
  const emptied = useRef<Draft>(null);
  const opening = useRef(draft);
  useWantedFocus(focusWish, () => editor.current?.querySelector("vscode-text-area, select"));
  // A sample that has been mended is offered, unless something has been written.
  useLayoutEffect(() => {
    if (draft === opening.current) setDraft((opening.current = firstOffer()));
  }, [form.sampleError?.message]);

  const send = (isConfirmed = false): void =>
    submit(async () => {
      if (status.phase === "running") throw new Error(STILL_RUNNING);
      const input = draft === emptied.current ? undefined : valueOf(draft, subject);
      if (input === undefined) throw new Error("There is nothing to send. Write an input first.");
      const turn = { stopOnEntry: !straightThrough.value, ...settings.read() };
      const { stopId } = status;
      const pending = !isConfirmed && pendingAt(status, overview ?? (await call("langgraph/overview", {})));
      setQuestion(pending ? { pending, stopId } : undefined);
      if (pending) return;
      await call("langgraph/send", { stopId, ...turn, input: await withData(input) });
      setDraft((now) => {
        const next = afterSending(now, draft);
        if (now === draft && next !== now) emptied.current = next;
        if (now === draft) setTurns(turns + 1);
        return next;
      });
    });
  /** The button that was pressed goes or is disabled, and the next question is typed without a click. */
  const backToBox = (work: () => void) => (): void => {
    work();
    focusWithinPage(editor.current?.querySelector("vscode-text-area, select"));
  };
  const latest = useRef(draft);
  latest.current = draft;
  const attaching = useAttaching((read) =>
    enqueue(async () => {
      const blocks = await read();
      setDraft((latest.current = withAttached(latest.current, blocks, subject)));
    }),
  );
  const cancel = (): void => setQuestion(undefined);

  const offer = (input: Json, prefix = "", id?: string): { label: string; run(): void } => ({
    label: prefix + labelOf(input, subject),
    run: () =>
      submit(async () =>
        setDraft(draftOf(id === undefined ? input : (await call("langgraph/recentInput", { id })).input, subject)),
      ),
  });
  const offers = form.recentInputs.map((input, index) => offer(input, "", form.abbreviatedInputs?.[index]?.id));
  if (form.sampleInput !== undefined) offers.push(offer(form.sampleInput, "Sample: "));

  return (
    <section
      class="composer column"
      aria-label="Composer"
      data-vscode-context={form.chatKey && MENU_CONTEXT}
      {...attaching}
      onKeyDown={({ key }) => key === "Escape" && cancel()}
    >
      {form.sampleError && (
        <Notice kind="warning" label="Sample input" actions={<LinkButton onClick={readForm}>Read again</LinkButton>}>
          <p>
            {visible(form.sampleError.message)} <SourceLink source={form.sampleError.source} />
          </p>
        </Notice>
      )}
      <Consequences status={status} overview={overview} />
      <div class="composer-fields column">
        {showSettings && <StreamSwitch isOn={status.streamTokens} />}
        {showSettings && <RunSettingsEditor settings={settings} send={() => send()} />}
        <div ref={editor}>
          <DraftEditor
            label={LABELS[draft.format]}
            placeholder={placeholderOf(draft.format, form)}
            draft={draft}
            offer={turns}
            onChange={setDraft}
            submit={() => send()}
          />
        </div>
      </div>
      {draft.format === "Text" && !!draft.attachments?.length && (
        <AttachedList
          blocks={draft.attachments}
          remove={(index) =>
            backToBox(() => setDraft({ ...draft, attachments: draft.attachments!.toSpliced(index, 1) }))()
          }
        />
      )}
      {question?.stopId === status.stopId && status.phase === "stopped" && (
        <SendAnyway pending={question.pending} send={backToBox(() => send(true))} cancel={backToBox(cancel)} />
      )}
      {draft.format === "Text" && draft.extras && (
        <SentWith extras={draft.extras} leaveOut={() => setDraft({ ...draft, extras: undefined })} />
      )}
      {!showSettings && <SettingsSummary settings={settings} show={() => setShowSettings(true)} />}
      <Problem>{problem}</Problem>
      <div class="composer-options">
        <FormatTabs label="Input format" draft={draft} subject={subject} example={example} onChange={setDraft} />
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
        <Button disabled={running.value} title="Start a new turn from the cursor" onClick={backToBox(send)}>
          Send
        </Button>
      </div>
    </section>
  );
}

export function Composer({ status, overview }: ComposerProps): VNode | null {
  // A run adds a recent input, a reload may change the schema, and each turn has its own settings.
  const version = [status.threadId, status.stopId, status.diagramVersion, status.code].join();
  const answer = useRequest("langgraph/inputForm", {}, version);
  // A form that cannot be read during a reload must not change what is being written.
  const last = useRef<InputForm>(null);
  const read = useMemo(() => answer.body && { ...answer.body, ...answer.body.asTyped }, [answer.body]);
  const form = (last.current = read ?? last.current ?? (answer.error ? NO_FORM : null));
  return form && <InputComposer form={form} readForm={answer.retry} status={status} overview={overview} />;
}
