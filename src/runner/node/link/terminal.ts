/** Stands in for the terminal: what user code reads from it, the host asks the user. */
import { AsyncLocalStorage } from "node:async_hooks";
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";
import { PRINTED_TAIL_LENGTH } from "../../../protocol/limits";
import type { HostParams, HostResult } from "../../../protocol/runner/host-methods";
import type { Peer } from "../../../protocol/runner/peer";
import { userFrames } from "../loading/locations";
import { setSecretTexts } from "../values/secret-texts";
import { Stalls } from "./stalls";

/** Loading has a say in each read. */
export interface TerminalGuard {
  /** It is asked in the reader's context. A read that it refuses waits for good, and nobody is asked. */
  mayRead(): boolean;
  /** Whether it makes the error its own, so that the reader never gets it. */
  takes(error: Unanswered): boolean;
}

/** A load, an attempt at a task, or a call beside the run. */
interface Reader {
  connection: Peer;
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
  /** Its load, its task or its call has ended. */
  ended: AbortSignal;
  /** For a listener that is added at load: the same place, on behalf of the load or the task that seems to wait for it. */
  awaited?(): ReadSite | undefined;
}

type Current = Reader & { callId: string; fail(error: unknown): void; ended: AbortSignal };

/** Without a reason, each abort would make an error with a stack. */
const ENDED = "ended";

let guard: TerminalGuard | undefined;
const readers = new AsyncLocalStorage<Current>();
const underWay = new Set<Current>();
/** There once a listener has been added at load. */
let stalls: Stalls | undefined;
let lastCallId = 0;
/** For code that has lost its context, and for the top level of modules. */
let loader: Current | undefined;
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
    const life = new AbortController();
    const end = (): void => (underWay.delete(current), life.abort(ENDED));
    const fail = (error: unknown): void => (life.signal.aborted ? console.error(error) : (end(), reject(error)));
    const current = { ...reader, callId: String(++lastCallId), fail, ended: life.signal };
    if (reader.runId === undefined) loader = current;
    if (underWay.size === 0) stalls?.begin();
    underWay.add(current);
    Promise.resolve(readers.run(current, work)).then(
      (result) => (end(), resolve(result)),
      (error: unknown) => (end(), reject(error)),
    );
  });
}

/** The end of the output is the prompt of a read that has none. */
export function notePrinted(text: string): void {
  printed = (printed + text).slice(-PRINTED_TAIL_LENGTH);
}

export function readSite(): ReadSite {
  return siteOf(readers.getStore() ?? loader!, userFrames());
}

/** For a listener, which may be there for a later node. */
export function listenerSite(): ReadSite {
  const [reader, callers] = [readers.getStore() ?? loader!, userFrames()];
  if (reader !== loader) return siteOf(reader, callers);
  (stalls ??= new Stalls()).begin();
  const awaited = (): ReadSite | undefined => {
    const newest = [...underWay].at(-1);
    // A task also waits while the host holds its subgraph.
    const isWaiting = newest && stalls!.isStalled && !newest.connection.awaitsAnswer;
    return isWaiting ? siteOf(newest, callers) : undefined;
  };
  return { ...siteOf(reader, callers), awaited };
}

function siteOf({ connection, fail, ended, ...ids }: Current, callers: SourceLocation[]): ReadSite {
  return {
    source: callers[0],
    fail,
    ended,
    mayRead: () => guard?.mayRead() ?? true,
    async read(text, signal) {
      const question: HostParams<"prompt"> = { text, printed, masked: false, callers, ...ids };
      printed = "";
      const answer = await connection.request<HostResult<"prompt">>("prompt", question, signal);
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
