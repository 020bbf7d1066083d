/** Takes the values of env files out of the errors that a runner reports, before they are shown or stored. */
import type { GraphError } from "../../protocol/graph";
import type { RunnerEvent } from "../../protocol/runner/events";
import type { Report } from "../../protocol/runner/methods";
import type { Blobs, Hash } from "../../protocol/values";
import { hashOf } from "../../values/blobs";

export class Redaction {
  /** The blobs of errors that quoted a value, by their own hash. A runner sends a blob only once. */
  private readonly withheld = new Map<Hash, string>();

  constructor(readonly text: (text: string) => string) {}

  error(error: GraphError): GraphError {
    return { ...error, message: this.text(error.message), stack: error.stack && this.text(error.stack) };
  }

  report({ runId, blobs, events }: Report): Report {
    const redacted = events.map((event) => this.event(event, blobs));
    if (this.withheld.size === 0) return { runId, blobs, events: redacted };
    for (const hash of this.withheld.keys()) delete blobs[hash];
    // The graph may put the same value in its state, which is never changed.
    const references = JSON.stringify([redacted, blobs]);
    for (const [hash, text] of this.withheld) if (references.includes(hash)) blobs[hash] = text;
    return { runId, blobs, events: redacted };
  }

  private event(event: RunnerEvent, blobs: Blobs): RunnerEvent {
    if ("error" in event && event.error) return { ...event, error: this.error(event.error) };
    if (event.kind !== "writes") return event;
    const writes = event.writes.map(([channel, hash]): [string, Hash] => [
      channel,
      channel === "__error__" ? this.errorBlob(hash, blobs) : hash,
    ]);
    return { ...event, writes };
  }

  private errorBlob(hash: Hash, blobs: Blobs): Hash {
    const original = blobs[hash] ?? this.withheld.get(hash);
    if (original === undefined) return hash;
    const text = JSON.stringify(JSON.parse(original), (_, value) =>
      typeof value === "string" ? this.text(value) : value,
    );
    if (text === JSON.stringify(JSON.parse(original))) return hash;
    this.withheld.set(hash, original);
    blobs[hashOf(text)] = text;
    return hashOf(text);
  }
}
