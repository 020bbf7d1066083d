/** Model replies as they stream in, until the checkpoint that holds them is on the screen. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { NodePath } from "../../../src/protocol/client/views";
import { Icon } from "../../shared/controls";
import { nodeLabel } from "../../shared/format";
import { remembered } from "../../shared/host";
import { LongText } from "../../shared/long-text";
import { cursorId, onEvent, running } from "../../shared/session";

export interface StreamedReply {
  callId: string;
  taskId: string;
  /** Its node has ended, and others of the step have not. */
  finished?: boolean;
  path: NodePath;
  text: string;
  /** The cursor when its last piece came. */
  after: string | undefined;
}

/** The end of a reply is where it grows. */
const SHOWN_CHARACTERS = 8000;
const MAX_REPLIES = 20;

/** A model's text is shown as it was written, and not as Markdown. */
export const showsRawText = remembered("rawText", false);

const replies = signal<StreamedReply[]>([]);

onEvent((event) => {
  if (event.name === "langgraph/token") {
    const { callId, taskId, path, text } = event.body;
    const index = replies.value.findIndex((reply) => reply.callId === callId);
    const reply = { callId, taskId, path, text: (replies.value[index]?.text ?? "") + text, after: cursorId.value };
    replies.value = index < 0 ? [...replies.value, reply].slice(-MAX_REPLIES) : replies.value.with(index, reply);
  }
  if (event.name === "langgraph/task" && replies.value.some(({ taskId }) => taskId === event.body.id)) {
    const finished = event.body.status !== "running";
    replies.value = replies.value.map((reply) => (reply.taskId === event.body.id ? { ...reply, finished } : reply));
  }
  // A stop at the checkpoint that a reply followed means that its step failed, or was rewound.
  if (event.name === "langgraph/status" && !running.value) {
    replies.value = replies.value.filter((reply) => reply.after !== cursorId.value);
  }
});

/** The replies that are not yet in the checkpoint on the screen. */
export function repliesAfter(checkpointId: string): StreamedReply[] {
  return replies.value.filter(({ after }) => after === checkpointId || after === cursorId.value);
}

export function Reply({ reply: { path, text, finished } }: { reply: StreamedReply }): VNode {
  const name = nodeLabel(path);
  return (
    <article class="message" aria-label={`Reply from ${name}`} aria-busy={!finished}>
      <header class="line">
        <Icon name={finished ? "check" : "loading codicon-modifier-spin"} />
        <strong class="clip">{name}</strong>
        <span class="muted small">{finished ? "has finished" : "is writing…"}</span>
      </header>
      <LongText text={text.slice(-SHOWN_CHARACTERS)} start={SHOWN_CHARACTERS} markdown={!showsRawText.value} />
    </article>
  );
}
