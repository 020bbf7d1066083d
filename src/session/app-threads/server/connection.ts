/** Requests to one LangGraph Server, through its SDK. The key goes to that address alone, and every failure is worded. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@langchain/langgraph-sdk/client";
import type * as z from "zod";
import { getVariable } from "../../../project/environment";
import { isPython } from "../../../project/graph-place";
import type { Project } from "../../../project/resolve";
import { messageOf, UserError } from "../../../protocol/errors";
import { HIDDEN } from "../../../protocol/names";
import { parseTypedJson, typedJsonText } from "../../../protocol/typed-json";
import { serverErrors } from "./errors";

const KEY_NAMES = ["LANGGRAPH_API_KEY", "LANGSMITH_API_KEY"];
/** With no byte from the server. */
const PATIENCE_SECONDS = 30;
/** Before each new try after a 429 that names no time. */
const WAITS_SECONDS = [0.5, 1, 2];
const LONGEST_WAIT_SECONDS = 10;
const QUOTED_LENGTH = 300;
/** A whole float, or an integer that a double may not hold. This spares most answers the slower parser. */
const SPELLED_NUMBER = /[:,[] ?-?(\d+\.0|\d{16,}|\d[\d.]*e\+?\d+)[,\]}]/;
/** By the codes of Node and OpenSSL. */
const FAILURES: [codes: RegExp, wording: (address: string, cause: string) => UserError][] = [
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/, serverErrors.lost],
  [/SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)|^CERT_UNTRUSTED$/, serverErrors.untrusted],
  [/^(CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|ERR_TLS_CERT_ALTNAME_INVALID)$/, serverErrors.badCertificate],
  [/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/, serverErrors.noTls],
];

/** The server has answered, with no success. */
export class Refusal extends UserError {
  constructor(
    readonly status: number,
    { code, message }: UserError,
  ) {
    super(code, message);
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): boolean {
  return error instanceof Refusal && statuses.includes(error.status);
}

export class Connection {
  /** The size of all answers so far. */
  received = 0;
  private readonly keyName?: string;
  private readonly key?: string;
  private client?: Promise<Client>;

  constructor(
    readonly address: string,
    private readonly project: Pick<Project, "env" | "envPlace" | "file">,
    private readonly signal: AbortSignal,
    private readonly patienceSeconds = PATIENCE_SECONDS,
  ) {
    const valueOf = (name: string): string | undefined => getVariable(project.env, name)?.trim();
    this.keyName = KEY_NAMES.find(valueOf);
    this.key = this.keyName && valueOf(this.keyName);
    // `Headers` would refuse it with a message that quotes it.
    if (this.key && /[^!-~]/.test(this.key)) throw serverErrors.badKeyText(this.keyName!);
  }

  async ask<Answer>(schema: z.ZodType<Answer>, request: (client: Client) => Promise<unknown>): Promise<Answer> {
    const client = await (this.client ??= this.newClient());
    const answer = await request(client).catch((error: unknown) => {
      if (error instanceof SyntaxError) throw serverErrors.notAServer(this.address);
      throw error instanceof Error && error.cause instanceof UserError ? error.cause : error;
    });
    const { success, data } = schema.safeParse(answer);
    if (!success) throw serverErrors.notAServer(this.address);
    return data;
  }

  private async newClient(): Promise<Client> {
    const { Client } = await import("@langchain/langgraph-sdk/client");
    // The SDK rewords an error by what its message says, so ours pass it as a cause.
    const fetch = (url: string, init: RequestInit): Promise<Response> =>
      this.fetch(url, init).catch((cause: unknown) => Promise.reject(new Error("", { cause })));
    // Without `null`, it would take a key from this process's environment.
    return new Client({ apiUrl: this.address, apiKey: this.key ?? null, callerOptions: { fetch, maxRetries: 0 } });
  }

  private async fetch(url: string, init: RequestInit): Promise<Response> {
    const sent = typeof init.body === "string" ? { ...init, body: typedJsonText(JSON.parse(init.body)) } : init;
    for (const usualWait of [...WAITS_SECONDS, undefined]) {
      const { status, headers, body } = await this.exchange(url, sent);
      if (status < 300) return this.responseOf(body);
      const named = Number(headers.get("retry-after")) || undefined;
      if (status !== 429) throw new Refusal(status, this.wordingOf(status, headers, body.toString()));
      if (usualWait === undefined || (named ?? 0) > LONGEST_WAIT_SECONDS)
        throw new Refusal(status, serverErrors.tooManyRequests(this.address, named));
      await sleep((named ?? usualWait) * 1000, undefined, { signal: this.signal }).catch(() => {});
    }
    throw serverErrors.cancelled();
  }

  /** Python's `1.0` and long integers come as `TypedNumber`s, which the SDK's own parsing would change. */
  private responseOf(body: Buffer<ArrayBuffer>): Response {
    const text = isPython(this.project.file) ? body.toString() : "";
    if (!SPELLED_NUMBER.test(text)) return new Response(body);
    return Object.assign(new Response(), { json: async () => parseTypedJson(text) });
  }

  private async exchange(
    url: string,
    init: RequestInit,
  ): Promise<{ status: number; headers: Headers; body: Buffer<ArrayBuffer> }> {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const silence = setTimeout(end, this.patienceSeconds * 1000);
    this.signal.addEventListener("abort", end);
    try {
      this.signal.throwIfAborted();
      const response = await fetch(url, { ...init, redirect: "manual", signal: ended.signal });
      const chunks: Uint8Array[] = [];
      for await (const chunk of response.body ?? []) {
        silence.refresh();
        chunks.push(chunk);
      }
      const body = Buffer.concat(chunks);
      this.received += body.length;
      return { status: response.status, headers: response.headers, body };
    } catch (error) {
      if (this.signal.aborted) throw serverErrors.cancelled();
      if (ended.signal.aborted) throw serverErrors.slow(this.address, this.patienceSeconds);
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const [, wording = serverErrors.unreachable] = FAILURES.find(([codes]) => codes.test(cause.code ?? "")) ?? [];
      throw wording(this.address, messageOf(cause).trim() || String(cause.code));
    } finally {
      clearTimeout(silence);
      this.signal.removeEventListener("abort", end);
    }
  }

  private wordingOf(status: number, headers: Headers, body: string): UserError {
    const { address, key } = this;
    const quoted = (text: string): string =>
      (key ? text.replaceAll(key, HIDDEN) : text).replace(/\s+/g, " ").trim().slice(0, QUOTED_LENGTH);
    if (status === 401 || status === 403)
      return serverErrors.denied(address, status, this.keyName, this.project.envPlace);
    if (status >= 400) return serverErrors.answered(address, status, body.startsWith("<") ? "" : quoted(body));
    const location = headers.get("location") ?? "";
    const to = URL.canParse(location, address) ? new URL(location, address) : undefined;
    return serverErrors.redirected(address, to ? quoted(to.origin + to.pathname) : "another address");
  }
}
