/** Tries new values on the serialiser of the graph's own checkpointer, which a debugged run never writes to. */
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { MAX_VALUE_DEPTH } from "../../../protocol/limits";
import type { EventOf } from "../../../protocol/runner/events";
import type { Hash } from "../../../protocol/values";
import type { Snapshot } from "./snapshots";

type Refusal = EventOf<"refusal">;

/** LangGraph's serialiser does not throw: it saves this text in place of all that it was given. */
const GIVEN_UP = /^"\[unable to serialize[^"]*"$/;

export class Refusals {
  private readonly serde?: BaseCheckpointSaver["serde"];
  private readonly accepted = new Set<Hash>();
  private readonly reported = new Set<string>();
  private readonly underWay = new Set<Promise<void>>();

  constructor(
    checkpointer: unknown,
    private readonly report: (refusal: Refusal) => void,
  ) {
    this.serde = (checkpointer as Partial<BaseCheckpointSaver> | undefined)?.serde;
  }

  /** Without a task, the values are a checkpoint's. It settles with every earlier check, so that no finding is late. */
  async check(namespace: string, snapshots: [channel: string, Snapshot][], taskId?: string): Promise<void> {
    if (!this.serde) return;
    for (const [channel, snapshot] of snapshots) {
      const subject = JSON.stringify([namespace, channel, taskId === undefined]);
      // Each `Send` was tried as its task's write.
      const isKnown = this.accepted.has(snapshot.hash) || (channel === "__pregel_tasks" && taskId === undefined);
      if (isKnown || this.reported.has(subject)) continue;
      const checked = this.firstRefused(snapshot).then((found) => {
        this.underWay.delete(checked);
        if (!found) return;
        this.reported.add(subject);
        this.report({ kind: "refusal", namespace, taskId, channel, ...found });
      });
      this.underWay.add(checked);
    }
    await Promise.all(this.underWay);
  }

  private async firstRefused(snapshot: Snapshot): Promise<Pick<Refusal, "path" | "type" | "reason"> | undefined> {
    const isSplit = Array.isArray(snapshot.source) && snapshot.items.length === snapshot.source.length;
    for (const [index, { hash, source }] of (isSplit ? snapshot.items : [snapshot]).entries()) {
      if (this.accepted.has(hash)) continue;
      const reason = await this.objection(source);
      if (reason !== undefined) {
        const { path, value } = await this.innermost(source);
        const type = (Object(value) as object).constructor?.name ?? "Object";
        return { path: isSplit ? [index, ...path] : path, type, reason };
      }
      this.accepted.add(hash);
    }
    this.accepted.add(snapshot.hash);
    return undefined;
  }

  private async objection(value: unknown): Promise<string | undefined> {
    try {
      const [type, bytes] = await this.serde!.dumpsTyped(value);
      const data = Buffer.from(bytes);
      if (typeof value !== "string" && data.length < 200 && GIVEN_UP.test(String(data))) {
        return `it saves the text ${String(data)} in place of the data`;
      }
      // LangChain's own objects are written without a check that they can be loaded.
      if (data.includes('"lc":1')) await this.serde!.loadsTyped(type, bytes);
      return undefined;
    } catch (error) {
      return String(error).split("\n")[0];
    }
  }

  private async innermost(value: unknown, around: unknown[] = []): Promise<{ path: Refusal["path"]; value: unknown }> {
    for (const [key, member] of around.length < MAX_VALUE_DEPTH ? membersOf(value) : []) {
      if (member === value || around.includes(member) || (await this.objection(member)) === undefined) continue;
      const inner = await this.innermost(member, [...around, value]);
      return { ...inner, path: [key, ...inner.path] };
    }
    return { path: [], value };
  }
}

function membersOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) return [...[...value].entries()];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  // Getters stay unread, as one may be what threw.
  return Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(([key, member]) =>
    member.enumerable && !key.startsWith("lc_") ? [[key, member.value]] : [],
  );
}
