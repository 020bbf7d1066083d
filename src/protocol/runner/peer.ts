/**
 * One end of a JSON-RPC connection. It handles each request as it is read. `vscode-jsonrpc` takes several turns of the
 * event loop over one, so a gate could not know that it has heard all that the host has said.
 */
import type { Readable, Writable } from "node:stream";
import { messageOf } from "../errors";
import { readFrames } from "../frames";
import { BLOB_BATCH_SIZE, BLOBS_AHEAD } from "../limits";
import type { Blobs } from "../values";

const CANCEL = "$/cancelRequest";
const UNKNOWN_METHOD = -32601;
const INTERNAL_ERROR = -32603;

/** The answer to a request that has failed. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data?: unknown };
}

interface PeerOptions {
  /** A message could not be read, or a notification's handler has thrown. */
  onDamage?(error: unknown): void;
  /** It may send what has to come first. */
  beforeSend?(): void;
}

/** `cancelled` gives a signal for the other end's giving the request up. */
type Handler<Params> = (params: Params, cancelled: () => AbortSignal) => unknown;

export class Peer {
  /** It is told of a method that has no handler, and may add one. */
  onUnknown?: (method: string) => void;
  private readonly handlers = new Map<string, Handler<never>>();
  private readonly awaited = new Map<number, { resolve(result: unknown): void; reject(error: RpcError): void }>();
  private readonly cancellable = new Map<number | undefined, AbortController>();
  /** Of the next message. */
  private blobsAhead: Blobs[] = [];
  private lastId = 0;
  private nextLook?: Promise<void>;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly options: PeerOptions = {},
  ) {
    this.on(CANCEL, ({ id }: Message) => this.cancellable.get(id)?.abort());
    readFrames(input, (body) => {
      try {
        this.receive(JSON.parse(body.toString()) as Message);
      } catch (error) {
        options.onDamage?.(error);
      }
    });
  }

  get awaitsAnswer(): boolean {
    return this.awaited.size > 0;
  }

  /** For a request or a notification. The caller vouches for the type of its parameters. */
  on<Params>(method: string, handler: Handler<Params>): void {
    this.handlers.set(method, handler);
  }

  /** `onLeft` is called once the system has the message, so that it outlives this process. */
  notify(method: string, params: unknown, onLeft?: () => void): void {
    this.send({ method, params }, onLeft);
  }

  request<Result>(method: string, params: unknown, signal?: AbortSignal): Promise<Result> {
    const id = ++this.lastId;
    const answer = new Promise<Result>((resolve, reject) => {
      this.send({ id, method, params });
      this.awaited.set(id, { resolve, reject });
    });
    if (!signal) return answer;
    const cancel = (): void => this.notify(CANCEL, { id });
    signal.addEventListener("abort", cancel);
    return answer.finally(() => signal.removeEventListener("abort", cancel));
  }

  /** Resolves when all is handled that had been sent to this end by now. */
  caughtUp(): Promise<void> {
    // The event loop may be past its look at the pipes. Between two immediates there is always one.
    return (this.nextLook ??= new Promise((resolve) =>
      setImmediate(() => {
        this.nextLook = undefined;
        setImmediate(resolve);
      }),
    ));
  }

  private receive({ id, method, params, result, error }: Message): void {
    if (method === BLOBS_AHEAD) return void this.blobsAhead.push(params as Blobs);
    if (this.blobsAhead.length > 0) {
      const holder = (params ?? result) as { blobs: Blobs };
      for (const batch of this.blobsAhead.splice(0)) Object.assign(holder.blobs, batch);
    }
    if (method === undefined) {
      const asker = this.awaited.get(id!);
      this.awaited.delete(id!);
      const failure = error && new RpcError(error.code, String(error.message), error.data);
      // Each in a turn of its own, as tasks that fail in the same one would lose their errors in a joint one.
      return void setImmediate(() => (failure ? asker?.reject(failure) : asker?.resolve(result)));
    }
    const cancelled = (): AbortSignal => this.cancellable.set(id, new AbortController()).get(id)!.signal;
    if (!this.handlers.has(method)) this.onUnknown?.(method);
    const handler = this.handlers.get(method);
    if (id === undefined) handler?.(params as never, cancelled);
    else void this.answer(id, handler && (() => handler(params as never, cancelled)));
  }

  private async answer(id: number, work: (() => unknown) | undefined): Promise<void> {
    try {
      if (!work) throw new RpcError(UNKNOWN_METHOD, "There is no such method.");
      const outcome = work();
      this.send({ id, result: (outcome instanceof Promise ? await outcome : outcome) ?? null });
    } catch (error) {
      const { code = INTERNAL_ERROR, data } = error instanceof RpcError ? error : {};
      this.send({ id, error: { code, message: messageOf(error), data } });
    }
    this.cancellable.delete(id);
  }

  private send(message: Message, onLeft?: () => void): void {
    const field = message.method === undefined ? "result" : "params";
    const { blobs } = (message[field] ?? {}) as { blobs?: Blobs };
    const batches = blobs ? batchesOf(blobs) : [];
    const last = batches.length > 1 ? { ...message, [field]: { ...(message[field] as object), blobs: {} } } : message;
    const body = JSON.stringify({ jsonrpc: "2.0", ...last });
    this.options.beforeSend?.();
    for (const batch of last === message ? [] : batches) {
      this.write(JSON.stringify({ jsonrpc: "2.0", method: BLOBS_AHEAD, params: batch }));
    }
    this.write(body, onLeft);
  }

  /** All messages of one tick leave in one system call. */
  private write(body: string, onLeft?: () => void): void {
    const { output } = this;
    if (!output.writableCorked) {
      output.cork();
      process.nextTick(() => output.uncork());
    }
    // As bytes, it waits for the pipe outside the heap.
    output.write(Buffer.from(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`), onLeft);
  }
}

/** Together they could be longer than any text can be. */
function batchesOf(blobs: Blobs): Blobs[] {
  const batches: Blobs[] = [];
  let size = Infinity;
  for (const [hash, text] of Object.entries(blobs)) {
    if (size > BLOB_BATCH_SIZE) {
      batches.push({});
      size = 0;
    }
    batches.at(-1)![hash] = text;
    size += text.length;
  }
  return batches;
}
