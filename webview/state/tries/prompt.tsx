/** The messages that are to be sent: each can be edited or left out, and more can be added. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Message } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { classes, LinkButton, ToolButton } from "../../shared/controls";
import { Loaded } from "../../shared/feedback";
import { oneLine } from "../../shared/format";
import { act } from "../../shared/host";
import { isTypedObject } from "../../shared/json";
import { useRequest } from "../../shared/use-request";
import { roleOf } from "../messages/brief";
import { contentLine } from "../messages/parts";
import { Texts } from "../messages/texts";
import { change, type Trial } from "./trial";

const LATEST = 3;
const PAGE = 25;

function previewOf({ content, tool_calls }: Message): string {
  const calls = [tool_calls].flat().filter(isTypedObject);
  return [
    [content].flat().some(Boolean) && contentLine(content),
    ...calls.map(({ name = "" }) => `${oneLine(name)}(…)`),
  ]
    .filter(Boolean)
    .join(" ");
}

interface RowProps {
  trial: Trial;
  callId: string;
  place: number;
  /** Abbreviated. */
  message: Message;
  startOpen: boolean;
}

function Row({ trial, callId, place, message, startOpen }: RowProps): VNode {
  const [whole, setWhole] = useState<Message>();
  const changed = trial.changes.value.messages[place];
  const name = `${roleOf(message)} message ${place + 1}`;
  const set = (next: Message | null | undefined): void => {
    const { [place]: _, ...others } = trial.changes.peek().messages;
    change(trial, { messages: next === undefined ? others : { ...others, [place]: next } });
  };
  const open = async (): Promise<void> => {
    setWhole((await act("langgraph/callMessages", { callId, start: place, count: 1, whole: true }))?.messages[0]);
  };
  useLayoutEffect(() => void (startOpen && open()), []);
  const edited = changed === null ? undefined : (changed ?? whole);
  const onChange = (next: Message): void => set(JSON.stringify(next) === JSON.stringify(whole) ? undefined : next);
  return (
    <div class={classes("tried-message", changed === null && "left-out")}>
      <div class="line small">
        <strong>{roleOf(message)}</strong>
        <span class="muted clip grow">{edited ? changed && "edited" : previewOf(message)}</span>
        {changed === undefined && !whole && (
          <ToolButton icon="edit" label={`Edit ${name}`} onClick={() => void open()} />
        )}
        <ToolButton
          icon={changed === undefined ? "remove" : "discard"}
          label={`${changed === undefined ? "Leave out" : "Restore"} ${name}`}
          onClick={() => set(changed === undefined ? null : undefined)}
        />
      </div>
      {edited && <Texts message={edited} label={name} takesFocus={!!whole && !startOpen} onChange={onChange} />}
    </div>
  );
}

type RowsProps = Pick<RowProps, "trial" | "callId" | "startOpen"> & { start: number; count: number };

function Rows({ start, count, ...row }: RowsProps): VNode {
  const answer = useRequest("langgraph/callMessages", { callId: row.callId, start, count });
  const first = answer.input?.start ?? start;
  return (
    <Loaded answer={answer} what="the messages">
      {({ messages }) =>
        messages.map((message, at) => <Row key={first + at} {...row} place={first + at} message={message} />)
      }
    </Loaded>
  );
}

function Added({ trial }: { trial: Trial }): VNode {
  const { added } = trial.changes.value;
  const set = (next: Message[]): void => change(trial, { added: next });
  const add = (type: string): void => set([...added, { type, content: "" } as Message]);
  return (
    <>
      {added.map((message, at) => (
        <div class="tried-message">
          <div class="line small">
            <strong>{roleOf(message)}</strong>
            <span class="muted grow">{message.type === "system" ? "added at the start" : "added"}</span>
            <ToolButton
              icon="remove"
              label={`Remove new message ${at + 1}`}
              onClick={() => set(added.toSpliced(at, 1))}
            />
          </div>
          <Texts
            message={message}
            label={`New message ${at + 1}`}
            takesFocus={message.content === ""}
            onChange={(next) => set(added.with(at, next))}
          />
        </div>
      ))}
      <div class="line small">
        <span class="muted">Add a message:</span>
        <LinkButton onClick={() => add("human")}>Human</LinkButton>
        <LinkButton onClick={() => add("ai")}>AI</LinkButton>
        <LinkButton onClick={() => add("system")}>System</LinkButton>
      </div>
    </>
  );
}

/** `start` messages are the system prompt, and `count` follow it. */
export function Prompt({ start, count, ...of }: Omit<RowsProps, "startOpen">): VNode {
  const [wanted, setWanted] = useState(LATEST);
  const hidden = Math.max(0, count - wanted);
  return (
    <>
      {start > 0 && <Rows {...of} start={0} count={start} startOpen />}
      {hidden > 0 && (
        <LinkButton onClick={() => setWanted(wanted + PAGE)}>{counted(hidden, "earlier message")}</LinkButton>
      )}
      <Rows {...of} start={start + hidden} count={count - hidden} startOpen={false} />
      <Added trial={of.trial} />
    </>
  );
}
