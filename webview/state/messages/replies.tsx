/** Model replies as they stream in, until the checkpoint that holds them is on the screen. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { NodePath } from "../../../src/protocol/views";
import { Icon } from "../../shared/controls";
import { nodeLabel } from "../../shared/format";
import { LongText } from "../../shared/long-text";
import { cursorId, onEvent, running } from "../../shared/session";

export interface StreamedReply {
  callId: string;
  path: NodePath;
  text: string;
  /** The cursor when its last piece came. */
  after: string | undefined;
}

/** The end of a reply is where it grows. */
const SHOWN_CHARACTERS = 8000;
const MAX_REPLIES = 20;

const replies = signal<StreamedReply[]>([]);

onEvent((event) => {
  if (event.name === "langgraph/token") {
    const { callId, path, text } = event.body;
    const index = replies.value.findIndex((reply) => reply.callId === callId);
    const reply = { callId, path, text: (replies.value[index]?.text ?? "") + text, after: cursorId.value };
    replies.value = index < 0 ? [...replies.value, reply].slice(-MAX_REPLIES) : replies.value.with(index, reply);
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

export function Reply({ reply: { path, text } }: { reply: StreamedReply }): VNode {
  const name = nodeLabel(path);
  return (
    <article class="message streaming" aria-label={`Reply from ${name}`} aria-busy="true">
      <header class="line">
        <Icon name="loading codicon-modifier-spin" />
        <strong class="clip">{name}</strong>
        <span class="muted small">is writing…</span>
      </header>
      <LongText text={text.slice(-SHOWN_CHARACTERS)} start={SHOWN_CHARACTERS} markdown />
    </article>
  );
}
