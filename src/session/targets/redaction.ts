/**
 * Takes credentials out of what a runner reports, before it is shown or stored. The graph's own data stays whole, or a
 * run from a checkpoint would differ: its state, and the replies that it may be given again.
 */
import type { GraphError } from "../../protocol/graph";
import type { CallGate } from "../../protocol/runner/call-gate";
import type { CallEvent, EventOf, RunnerEvent, TaskOutput } from "../../protocol/runner/events";
import type { Gate, HostParams, Report } from "../../protocol/runner/host-methods";
import type { Blobs, Hash, JsonObject } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { hasCredentials, withoutCredentials } from "../calls/model-settings";
import { hiddenInMetadata } from "../credentials/hide";
import { mapTexts } from "../credentials/leaves";
import type { Secrets } from "../credentials/secrets";
import { withoutSecrets } from "../credentials/unsaved-values";
import { ClosedSessions } from "./closed-sessions";

const QUOTED_HASH = /(?<=")[\w-]{22}(?=")/g;
const SHORTEST_TAIL = 8;

export class Redaction {
  /** Blobs with a credential at any depth. A runner sends each only once, and the state may yet refer to it. */
  private readonly withheld = new Map<Hash, string>();
  /** For each of those, the hash of its copy without the credential. */
  private readonly copies = new Map<Hash, Hash>();
  private readonly sessions = new ClosedSessions();

  /** `explained` may add to an error what only the host knows. */
  constructor(
    readonly secrets: Secrets,
    private readonly explained = (error: GraphError): GraphError => error,
  ) {}

  forgetWithheld(): void {
    this.withheld.clear();
    this.copies.clear();
  }

  text(text: string): string {
    return this.secrets.hideInError(text);
  }

  /** For a text that quotes the end of the process's output, which may have been cut inside a credential. */
  lastWords(text: string): string {
    return this.secrets.certain.texts.reduce((rest, secret) => {
      if (!rest.includes(secret.slice(-SHORTEST_TAIL))) return rest;
      for (let start = 1; start <= secret.length - SHORTEST_TAIL; start++) {
        if (rest.includes(`\n${secret.slice(start)}`)) return rest.replace(`\n${secret.slice(start)}`, "\n…");
      }
      return rest;
    }, this.text(text));
  }

  result(result: object | null): object | null {
    const { error } = (result ?? {}) as { error?: GraphError };
    return error ? { ...result, error: this.error(error) } : result;
  }

  private error(error: GraphError): GraphError {
    const clean = { ...error, message: this.text(error.message), stack: error.stack && this.text(error.stack) };
    return this.explained(this.sessions.explained(clean));
  }

  /** As its call's event will have it. */
  callGate(gate: CallGate): CallGate {
    return { ...this.asked(gate), error: gate.error && this.error(gate.error) };
  }

  private asked<Call extends CallGate | CallEvent>(call: Call): Call {
    const { input, originalInput, parameters, request } = call;
    const { resend } = request ?? {};
    const { options } = resend ?? {};
    const isSafe = options !== undefined && !hasCredentials(options, this.secrets);
    const clean = (settings: JsonObject): JsonObject => withoutCredentials(settings, this.secrets);
    return {
      ...call,
      input: this.copyOf(input),
      originalInput: originalInput && this.copyOf(originalInput),
      parameters: parameters && clean(parameters),
      request: request && {
        ...request,
        messages: this.copyOf(request.messages),
        setup: clean(request.setup),
        resend: resend && { ...resend, options: isSafe ? options : undefined },
      },
    };
  }

  report({ blobs, events, gate, ...rest }: Report): Report {
    // A list comes after its items.
    for (const [hash, text] of Object.entries(blobs)) {
      if (this.secrets.certain.occurIn(text) || this.withheldIn(text).length > 0) this.withhold(hash, text, blobs);
    }
    const redacted = events.map((event) => this.event(event, blobs));
    if (this.withheld.size > 0) this.release(JSON.stringify([redacted, gate?.views]), blobs);
    return { ...rest, blobs, events: redacted, gate: gate && this.gate(gate) };
  }

  /** A gate refers to state too. This has the blobs of it that were withheld. */
  dueBefore({ runId, gate: { views } }: HostParams<"gate">): Report | undefined {
    const blobs: Blobs = {};
    if (views && this.withheld.size > 0) this.release(JSON.stringify(views), blobs);
    return Object.keys(blobs).length > 0 ? { runId, blobs, events: [] } : undefined;
  }

  gate(gate: Gate): Gate {
    const [untracked, defaults] = [gate.untracked, gate.defaults].map(
      (fields) => fields && withoutSecrets(fields, this.secrets),
    );
    return { ...gate, untracked, defaults };
  }

  private event(event: RunnerEvent, blobs: Blobs): RunnerEvent {
    if (event.kind === "call") this.sessions.note(event);
    const redacted = "error" in event && event.error ? { ...event, error: this.error(event.error) } : event;
    switch (redacted.kind) {
      case "checkpoint":
        return { ...redacted, metadata: hiddenInMetadata(redacted.metadata, this.secrets) };
      case "call":
        return this.call(redacted);
      case "taskFinished":
        return { ...redacted, output: redacted.output && this.output(redacted.output) };
      case "storeOperation":
        return this.storeOperation(redacted);
      case "custom":
        return { ...redacted, name: redacted.name && this.hide(redacted.name), data: this.copyOf(redacted.data) };
      case "refusal":
        return { ...redacted, reason: this.text(redacted.reason) };
      case "writes": {
        const writes = redacted.writes.map(([channel, hash]): [string, Hash] => [
          channel,
          channel === "__error__" ? this.errorBlob(hash, blobs) : hash,
        ]);
        return { ...redacted, writes };
      }
      default:
        return redacted;
    }
  }

  /** A router may answer with any text of the state's. */
  private output(output: TaskOutput): TaskOutput {
    const clean = (texts?: string[]): string[] | undefined => texts?.map((text) => this.secrets.certain.replace(text));
    const { goto, routerAnswers, unknownKeys, faultyRouters } = output;
    return {
      ...output,
      goto: clean(goto),
      routerAnswers: clean(routerAnswers),
      unknownKeys: clean(unknownKeys),
      faultyRouters: faultyRouters?.map((router) => ({ ...router, strays: clean(router.strays) })),
    };
  }

  private call(call: CallEvent): CallEvent {
    const output = call.callKind === "tool" && call.output ? this.copyOf(call.output) : call.output;
    return { ...this.asked(call), output, isOutputRedacted: output !== call.output || undefined };
  }

  private storeOperation(event: EventOf<"storeOperation">): RunnerEvent {
    const { namespace, key, options, value, before, result } = event;
    return {
      ...event,
      ...mapTexts({ namespace, key }, this.hide),
      options: options && this.copyOf(options),
      value: value && this.copyOf(value),
      result: result && this.copyOf(result),
      before: before && this.copyOf(before),
    };
  }

  private readonly hide = (text: string): string => this.secrets.certain.replace(text);

  private copyOf(hash: Hash): Hash {
    return this.copies.get(hash) ?? hash;
  }

  private withheldIn(text: string): Hash[] {
    return this.withheld.size === 0 ? [] : (text.match(QUOTED_HASH) ?? []).filter((hash) => this.withheld.has(hash));
  }

  private withhold(hash: Hash, text: string, blobs: Blobs): void {
    const copy = rewritten(text, (part) => this.copies.get(part) ?? this.secrets.certain.replace(part));
    // It is in a key, which cannot be changed without changing the value's shape.
    if (hashOf(copy) === hash) return;
    delete blobs[hash];
    blobs[hashOf(copy)] = copy;
    this.withheld.set(hash, text);
    this.copies.set(hash, hashOf(copy));
  }

  private release(referrer: string, blobs: Blobs): void {
    for (const hash of this.withheldIn(referrer)) {
      if (!(hash in blobs)) this.release((blobs[hash] = this.withheld.get(hash)!), blobs);
    }
  }

  private errorBlob(hash: Hash, blobs: Blobs): Hash {
    const original = blobs[hash] ?? this.withheld.get(hash);
    if (original === undefined) return hash;
    const text = rewritten(original, (part) => this.text(part));
    if (text === rewritten(original, (part) => part)) return hash;
    delete blobs[hash];
    delete blobs[this.copyOf(hash)];
    blobs[hashOf(text)] = text;
    this.withheld.set(hash, original);
    this.copies.set(hash, hashOf(text));
    return hashOf(text);
  }
}

function rewritten(blob: string, map: (text: string) => string): string {
  return JSON.stringify(mapTexts<unknown>(JSON.parse(blob), map));
}
