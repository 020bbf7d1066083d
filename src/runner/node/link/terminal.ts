/** Stands in for the terminal: what user code reads from it, the host asks the user. */
import { AsyncLocalStorage } from "node:async_hooks";
import { CancellationTokenSource, type MessageConnection } from "vscode-jsonrpc/node";
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";
import { PRINTED_TAIL_LENGTH } from "../../../protocol/limits";
import type { HostParams, HostResult } from "../../../protocol/runner/methods";
import { userFrames } from "../loading/locations";
import { setSecretTexts } from "../values/secret-texts";

/** Loading has a say in each read. */
export interface TerminalGuard {
  /** It is asked in the reader's context. A read that it refuses waits for good, and nobody is asked. */
  mayRead(): boolean;
  /** Whether it makes the error its own, so that the reader never gets it. */
  takes(error: Unanswered): boolean;
}

/** A load, an attempt at a task, or a call beside the run. */
interface Reader {
  connection: MessageConnection;
  runId?: number;
  taskId?: string;
}

/** The place in the user's code that wants to read. It may be used later, from an event. */
export interface ReadSite {
  mayRead(): boolean;
  /** Nothing once `signal` has given it up, or its run is gone. */
  read(text: string, signal?: AbortSignal): Promise<string | undefined>;
  /** For a read that has no way to fail, such as one with a callback: it fails the node or the load around it. */
  fail(error: unknown): void;
  source?: SourceLocation;
}

let guard: TerminalGuard | undefined;
const readers = new AsyncLocalStorage<Reader & { callId: string; fail(error: unknown): void }>();
let lastCallId = 0;
/** For code that has lost its context, and for the top level of modules. */
let loader: ReturnType<typeof readers.getStore>;
let printed = "";

/** The user cancelled the question, or the client cannot ask. */
export class Unanswered extends UserError {
  override readonly name = "Unanswered";

  constructor(message: string, source?: SourceLocation) {
    super("unanswered", message, source);
  }
}

export function guardTerminal(given: TerminalGuard): void {
  guard = given;
}

export function asReader<Result>(reader: Reader, work: () => Result | PromiseLike<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    let isOver = false;
    const fail = (error: unknown): void => (isOver ? console.error(error) : reject(error));
    const current = { ...reader, callId: String(++lastCallId), fail };
    if (reader.runId === undefined) loader = current;
    Promise.resolve(readers.run(current, work)).then(
      (result) => ((isOver = true), resolve(result)),
      (error: unknown) => ((isOver = true), reject(error)),
    );
  });
}

/** The end of the output is the prompt of a read that has none. */
export function notePrinted(text: string): void {
  printed = (printed + text).slice(-PRINTED_TAIL_LENGTH);
}

export function readSite(): ReadSite {
  const { connection, fail, ...ids } = readers.getStore() ?? loader!;
  const callers = userFrames();
  return {
    source: callers[0],
    fail,
    mayRead: () => guard?.mayRead() ?? true,
    async read(text, signal) {
      const question: HostParams<"prompt"> = { text, printed, masked: false, callers, ...ids };
      printed = "";
      const cancellation = new CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal?.addEventListener("abort", cancel);
      const answer = await connection.sendRequest<HostResult<"prompt">>("prompt", question, cancellation.token);
      signal?.removeEventListener("abort", cancel);
      if (answer.isWithdrawn || signal?.aborted) return undefined;
      if (answer.text === undefined) {
        const error = new Unanswered(answer.refusal!, callers[0]);
        if (guard?.takes(error)) return undefined;
        throw error;
      }
      setSecretTexts(answer.secrets!);
      return answer.text;
    },
  };
}
