/** The form in which a held call is changed, answered or made to fail. Its draft outlasts a look at the past. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CallRelease, HeldCallOutline } from "../../../src/protocol/client/held-calls";
import type { Message } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import { Paged, Tabs } from "../../shared/controls";
import { Loaded, Problem } from "../../shared/feedback";
import { call as request } from "../../shared/host";
import { isTypedObject, parseJson, pretty } from "../../shared/json";
import { Button, focusOnMount, TextInput } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { Brief, roleOf } from "../../state/messages/brief";
import { textOf } from "../../state/messages/parts";
import { Texts } from "../../state/messages/texts";
import { reveal } from "./scroller";

const FORMATS = ["Text", "JSON"] as const;
const CONFIRM = { input: "Make the Changed Call", output: "Send Answer", error: "Throw Error" };

interface Draft {
  callId: string;
  part: keyof CallRelease;
  format: (typeof FORMATS)[number];
  /** Nothing until the user has typed. An input is kept as JSON in either format. */
  text?: string;
  takesFocus: boolean;
}

const current = signal<Draft>();

export function draftOf(callId: string): Draft | undefined {
  return current.value?.callId === callId ? current.value : undefined;
}

export function openDraft(callId: string, part: Draft["part"]): void {
  current.value = { callId, part, format: "Text", takesFocus: true };
}

function change(part: Partial<Draft>): void {
  current.value = { ...current.value!, ...part };
}

function messagesIn(text: string): Message[] | undefined {
  try {
    const typed = parseJson(text, "It");
    return Array.isArray(typed) && typed.every(isTypedObject) ? (typed as Message[]) : undefined;
  } catch {
    return undefined;
  }
}

interface FieldProps {
  onKeyDown(event: KeyboardEvent): void;
  elementRef?: typeof focusOnMount;
}

function hasText({ content, tool_calls }: Message): boolean {
  const texts = [content].flat().flatMap((block) => textOf(block) ?? []);
  return texts.some((text) => text !== "" || ![tool_calls].flat().some(isTypedObject));
}

function MessageTexts({ messages, onKeyDown, elementRef }: FieldProps & { messages: Message[] }): VNode {
  const first = messages.findIndex(hasText);
  const row = (message: Message, index: number): VNode =>
    hasText(message) ? (
      <div>
        <strong class="small">{roleOf(message)}</strong>
        <Texts
          message={message}
          label={`${roleOf(message)} message ${index + 1}`}
          takesFocus={index === first && elementRef !== undefined}
          onChange={(changed) => change({ text: pretty(messages.with(index, changed)) })}
          onKeyDown={onKeyDown}
        />
      </div>
    ) : (
      <Brief message={message} />
    );
  return <Paged items={messages}>{row}</Paged>;
}

function fieldOf({ kind }: HeldCallOutline, { part, format }: Draft): { label: string; placeholder?: string } {
  if (part === "error")
    return { label: "Error message", placeholder: "The error's message, such as 503 Service Unavailable" };
  if (part === "input") return { label: kind === "tool" ? "Arguments" : "Messages" };
  if (kind === "tool")
    return { label: "Result", placeholder: `The tool's result${format === "JSON" ? ", as JSON" : ""}` };
  const example = '{"content": "", "tool_calls": [{"name": "search", "args": {}}]}';
  return { label: "Reply", placeholder: format === "JSON" ? example : "The model's reply" };
}

function releaseOf({ kind }: HeldCallOutline, { part, format }: Draft, text: string): CallRelease {
  if (part === "error") return { error: text };
  if (part === "input") return { input: parseJson(text, "The input") };
  const plain: Json = kind === "model" ? { type: "ai", content: text } : text;
  return { output: format === "JSON" ? parseJson(text, "The answer") : plain };
}

interface FormProps {
  call: HeldCallOutline;
  draft: Draft;
  stopId: number;
}

function Fields({ call, draft, stopId, start }: FormProps & { start: string }): VNode {
  const { part, format, text = start } = draft;
  const { problem, submit } = useSubmit();
  // A draft that comes back with its card takes no focus.
  const elementRef = useRef(draft.takesFocus ? focusOnMount : undefined).current;
  useLayoutEffect(() => change({ takesFocus: false }), []);
  const form = useRef<HTMLDivElement>(null);
  // A refusal sticks to the lower edge with the buttons, where it would cover the text that it is about.
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => reveal(form.current, { keepsPlace: true }));
    return () => cancelAnimationFrame(frame);
  }, [problem, format]);
  const confirm = (): void =>
    submit(() => request("langgraph/releaseCall", { stopId, ...releaseOf(call, draft, text) }));
  const isPrompt = part === "input" && call.kind === "model";
  const messages = isPrompt && format === "Text" ? messagesIn(text) : undefined;
  const isCode = part === "input" || format === "JSON";
  const onKeyDown = submitOnEnter(confirm, !isCode);
  return (
    <div class="held-call column" ref={form}>
      {messages ? (
        <MessageTexts messages={messages} onKeyDown={onKeyDown} elementRef={elementRef} />
      ) : (
        <TextInput
          {...fieldOf(call, draft)}
          rows={1}
          code={isCode}
          value={text}
          onInput={(text) => change({ text })}
          onKeyDown={onKeyDown}
          elementRef={elementRef}
        />
      )}
      <div class="reply column">
        <Problem>{problem}</Problem>
        <div class="buttons">
          <Button onClick={confirm}>{CONFIRM[part]}</Button>
          <Button secondary onClick={() => (current.value = undefined)}>
            Cancel
          </Button>
          {(isPrompt || part === "output") && (
            <Tabs label="Format" tabs={FORMATS} selected={format} onSelect={(format) => change({ format })} />
          )}
        </div>
      </div>
    </div>
  );
}

export function HeldCallForm(props: FormProps): VNode {
  const isInput = props.draft.part === "input";
  const whole = useRequest("langgraph/heldCall", isInput ? { spelled: true } : undefined);
  if (!isInput) return <Fields {...props} start="" />;
  return (
    <Loaded answer={whole} what="the call">
      {({ input }) => <Fields {...props} start={pretty(input)} />}
    </Loaded>
  );
}
