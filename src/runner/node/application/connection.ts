/**
 * A process's pipes to the host. A thread of their own carries them, so that no write waits for the host, and what is
 * still on its way at `process.exit()` can be waited for.
 */
import { PassThrough, Writable } from "node:stream";
import { Worker } from "node:worker_threads";
import { LAST_WORDS_MS, LOST_AT_EXIT, MAX_BACKLOG, PROCESS_ID_LENGTH } from "../../../protocol/limits";
import type { CallBegan, CallEnded } from "../../../protocol/runner/application";
import { Peer } from "../../../protocol/runner/peer";

export const BEHIND = "Some steps were not recorded: the debugger could not store them as fast as they came.";

/** Waking the carrier is slow. So where nobody waits for them, messages that follow each other closely leave together. */
const GATHER_MS = 25;
const PIECE_BYTES = 65_536;

/** The places of the counters that both threads share. */
const [BACKLOG, CLOSED] = [0, 1];

const CARRIER = `
const { parentPort, workerData: { address, counters } } = require("node:worker_threads");
const close = () => {
  Atomics.store(counters, ${CLOSED}, 1);
  Atomics.store(counters, ${BACKLOG}, 0);
  Atomics.notify(counters, ${BACKLOG});
  process.exit();
};
const connect = () => {
  const id = require("node:crypto").randomBytes(${PROCESS_ID_LENGTH / 2}).toString("hex");
  return ["in", "out"].map((end) => {
    const pipe = require("node:net").connect(address + "-" + end).on("error", close).on("close", close);
    pipe.write(id);
    return pipe;
  });
};
const [incoming, outgoing] = connect();
incoming.on("data", (bytes) => parentPort.postMessage(new Uint8Array(bytes)));
// Piece by piece: the pipe would join all that waits into one write, whose progress the exit could not see.
let written = Promise.resolve();
parentPort.on("message", (bytes) => {
  if (typeof bytes === "string") return void connect()[1].write(bytes, () => setImmediate(close));
  written = written.then(async () => {
    for (let at = 0; at < bytes.length; at += ${PIECE_BYTES}) {
      const piece = bytes.subarray(at, at + ${PIECE_BYTES});
      await new Promise((done) => outgoing.write(piece, done));
      Atomics.sub(counters, ${BACKLOG}, piece.length);
      Atomics.notify(counters, ${BACKLOG});
    }
  });
});`;

export class Connection {
  readonly peer: Peer;
  private readonly counters = new Int32Array(new SharedArrayBuffer(8));
  private readonly carrier: Worker;
  private readonly output: Writable;
  private waits = 0;
  private gathered: Buffer[] = [];
  private gathering?: NodeJS.Timeout;
  private postedAt = -Infinity;
  private toldEnvironment = "";
  private lastTrouble?: string;

  constructor(
    address: string,
    private readonly isWatched: boolean,
  ) {
    const workerData = { address, counters: this.counters };
    // Without the application's own --require and --import, and apart from its standard streams.
    const env = { SystemRoot: process.env.SystemRoot };
    this.carrier = new Worker(CARRIER, { eval: true, execArgv: [], env, workerData, stdout: true, stderr: true });
    const input = new PassThrough();
    this.carrier.on("message", (bytes: Uint8Array) => input.write(bytes));
    this.carrier.on("error", () => {}).on("exit", () => Atomics.store(this.counters, CLOSED, 1));
    this.carrier.unref();
    this.output = new Writable({
      writev: (chunks, done) => (this.gather(chunks.map(({ chunk }) => chunk as Buffer)), done()),
    });
    this.peer = new Peer(input, this.output);
    this.peer.notify("joined", {});
    process.on("exit", () => this.sayLastWords());
  }

  get isOpen(): boolean {
    return Atomics.load(this.counters, CLOSED) === 0;
  }

  get isBehind(): boolean {
    return Atomics.load(this.counters, BACKLOG) > MAX_BACKLOG;
  }

  onClose(listener: () => void): void {
    this.carrier.on("exit", listener);
  }

  began(call: CallBegan): void {
    this.tellEnvironment();
    this.peer.notify("began", call);
  }

  ended(call: CallEnded): void {
    this.peer.notify("ended", call);
    // A test runner may end the process at once.
    this.postedAt = -Infinity;
  }

  tellEnvironment(): void {
    const [before, variables] = [this.toldEnvironment, { ...process.env }];
    this.toldEnvironment = JSON.stringify(variables);
    if (this.toldEnvironment !== before) this.peer.notify("environment", { variables });
  }

  trouble(message: string, runId?: number): void {
    if (runId !== undefined || message !== this.lastTrouble) this.peer.notify("trouble", { message, runId });
    this.lastTrouble = message;
  }

  /** A script that waits only for the host would otherwise end. */
  async awaiting<Result>(answer: Promise<Result>): Promise<Result> {
    if (this.waits++ === 0) this.carrier.ref();
    try {
      return await answer;
    } finally {
      if (--this.waits === 0) this.carrier.unref();
    }
  }

  private gather(chunks: Buffer[]): void {
    this.gathered = this.gathered.concat(chunks);
    if (this.isWatched || performance.now() - this.postedAt > GATHER_MS) this.post();
    else this.gathering ??= setTimeout(() => this.post(), GATHER_MS).unref();
  }

  private post(): void {
    const chunks = this.gathered.splice(0);
    clearTimeout(this.gathering);
    [this.gathering, this.postedAt] = [undefined, performance.now()];
    if (!this.isOpen) return;
    const bytes = Buffer.allocUnsafeSlow(chunks.reduce((sum, { length }) => sum + length, 0));
    chunks.reduce((at, chunk) => at + chunk.copy(bytes, at), 0);
    Atomics.add(this.counters, BACKLOG, bytes.length);
    this.carrier.postMessage(bytes, [bytes.buffer]);
  }

  private sayLastWords(): void {
    while (this.output.writableCorked) this.output.uncork();
    this.post();
    for (let left; this.isOpen && (left = Atomics.load(this.counters, BACKLOG)) > 0;)
      if (Atomics.wait(this.counters, BACKLOG, left, LAST_WORDS_MS) === "timed-out") return this.tellLoss(left);
  }

  /** The carrier sends a text on new pipes, and ends. */
  private tellLoss(left: number): void {
    const body = JSON.stringify({ jsonrpc: "2.0", method: "trouble", params: { message: LOST_AT_EXIT } });
    this.carrier.postMessage(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    Atomics.wait(this.counters, BACKLOG, left, LAST_WORDS_MS);
  }
}
