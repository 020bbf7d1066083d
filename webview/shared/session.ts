/** What the extension has pushed about the debug session, as signals. */
import { batch, computed, signal } from "@preact/signals";
import type { Status } from "../../src/protocol/client/status";
import type { AdapterEvent, NodeBreakpoint, SessionState } from "../../src/protocol/webview/messages";
import { failure, onMessage } from "./host";

/** `undefined` until the extension has answered `ready`. */
export const session = signal<SessionState>();
export const breakpoints = signal<NodeBreakpoint[]>([]);
export const cursorId = signal<string>();

/** Goes up whenever a request about the cursor may answer differently. */
export const revision = signal(0);

export const status = computed(() => (session.value?.phase === "ready" ? session.value.status : undefined));
export const running = computed(() => status.value?.phase === "running");

const listeners = new Set<(event: AdapterEvent) => void>();

/** The listener runs once the signals here include the event. Returns the function that stops listening. */
export function onEvent(listener: (event: AdapterEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function receive(event: AdapterEvent): void {
  if (event.name === "langgraph/status") takeStatus(event.body);
  if (event.name === "langgraph/checkpoint" && running.value) cursorId.value = event.body.id;
  if (event.name !== "langgraph/token") revision.value++;
  for (const listener of listeners) listener(event);
}

function takeStatus(next: Status): void {
  if (next.threadId !== status.value?.threadId) failure.value = undefined;
  session.value = { phase: "ready", status: next };
  cursorId.value = next.cursorId;
}

/** A fast run sends events faster than they can be drawn, and the view would fall behind it. */
const REDRAW_MS = 50;
const gathered: AdapterEvent[] = [];

function flush(): void {
  batch(() => gathered.splice(0).forEach(receive));
}

function gather(event: AdapterEvent): void {
  if (gathered.push(event) === 1) setTimeout(flush, REDRAW_MS);
}

onMessage((message) =>
  batch(() => {
    if (message.kind === "breakpoints") breakpoints.value = message.breakpoints;
    if (message.kind === "events") message.events.forEach(gather);
    if (message.kind !== "session") return;
    flush();
    if (message.session.phase === "ready") receive({ name: "langgraph/status", body: message.session.status });
    else session.value = message.session;
    if (message.session.phase === "loading") failure.value = undefined;
  }),
);

export const isInThePast = computed(() => {
  const { phase, tipId, cursorId } = status.value ?? {};
  return phase === "stopped" && tipId !== undefined && tipId !== cursorId;
});
