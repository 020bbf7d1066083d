/** Leads Node's ways of reading the terminal to `terminal.ts`. A question is asked only while code waits for a line. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import readline from "node:readline";
import readlinePromises from "node:readline/promises";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { Listening } from "./listening";
import { notePrinted, readSite, Unanswered, type ReadSite } from "./terminal";

const { emitKeypressEvents } = readline;
const SYNC_PACKAGES = /[\\/](prompt-sync|readline-sync)[\\/]/;

/** It has nothing to read by itself, and no end. */
function idleStream(): Readable {
  return Object.assign(new Readable({ read() {} }), { fd: 0, ref() {}, unref() {} });
}

function createStdin(): Readable {
  // `import { stdin } from "node:process"` gets its successor too.
  const stdin = idleStream().on("close", syncBuiltinESMExports);
  const keys = idleStream();
  emitKeypressEvents(keys);
  keys.on("keypress", (...key: unknown[]) => stdin.emit("keypress", ...key));
  const has = (event: string): boolean => stdin.listenerCount(event) > 0;
  const isWanted = (): boolean =>
    !stdin.destroyed && (has("readable") || has("keypress") || (has("data") && !stdin.isPaused()));
  new Listening(isWanted, (line) => {
    if (has("keypress")) return void keys.push(`${line}\n`);
    // For code that reads to the end, one answer is the whole input.
    const readsToEnd = has("end");
    stdin.push(`${line}\n`);
    if (readsToEnd) stdin.push(null);
  }).follow(stdin, ["data", "readable", "keypress"], ["end"]);
  return stdin;
}

type Options = { signal?: AbortSignal };
type Callback = (answer: string) => void;

/** An interface on `input`, which stands in for `process.stdin`, asks when its own readers wait. */
function adopt(lines: readline.Interface | readlinePromises.Interface, input: Readable, takesCallback: boolean): void {
  const closed = new AbortController();
  lines.once("close", () => closed.abort());

  // Packages such as Inquirer listen to the keys.
  const ownKeyListeners = input.listenerCount("keypress");
  const isWanted = (): boolean =>
    !closed.signal.aborted &&
    !input.isPaused() &&
    (lines.listenerCount("line") > 0 || input.listenerCount("keypress") > ownKeyListeners);
  const listening = new Listening(isWanted, (line) => {
    if (!lines.terminal) return void input.push(`${line}\n`);
    // Key by key, it would be drawn again for each, and a secret's first letters would show in the output.
    lines.write(line);
    input.emit("keypress", "", {});
    input.push("\n");
  });
  listening.follow(lines, ["line"]);
  listening.follow(input, ["keypress"]);

  function ask(site: ReadSite, query: string, { signal }: Options = {}): Promise<string> {
    if (!site.mayRead()) return new Promise(() => {});
    return new Promise((resolve, reject) => {
      const givenUp = new AbortController();
      const giveUp = (): void => {
        givenUp.abort();
        if (signal?.aborted) reject(abortError(signal));
      };
      if (signal?.aborted) return giveUp();
      signal?.addEventListener("abort", giveUp, { signal: givenUp.signal });
      lines.once("close", giveUp);
      void site
        .read(String(query), givenUp.signal)
        .then((line) => line !== undefined && resolve(line), reject)
        .finally(() => (lines.off("close", giveUp), givenUp.abort()));
    });
  }

  const promised = (query: string, options?: Options): Promise<string> => ask(readSite(), query, options);
  function withCallback(query: string, ...rest: [Callback] | [Options, Callback]): void {
    const [options, callback] = rest.length === 1 ? [{} as Options, rest[0]] : rest;
    const site = readSite();
    ask(site, query, options)
      .then(callback)
      .catch((error: unknown) => options.signal?.aborted || site.fail(error));
  }

  Object.assign(lines, {
    question: takesCallback ? Object.assign(withCallback, { [promisify.custom]: promised }) : promised,
    // Node's own reads ahead, and would ask for a line that the loop may never take.
    [Symbol.asyncIterator](): AsyncIterableIterator<string> {
      const end = { done: true, value: undefined } as const;
      return {
        [Symbol.asyncIterator]() {
          return this;
        },
        next: async () => (closed.signal.aborted ? end : { value: await ask(readSite(), "") }),
      };
    },
  });
  // Node's own refuses a question from then on.
  lines.once("close", () => Reflect.deleteProperty(lines, "question"));
}

function abortError({ reason }: AbortSignal): Error {
  const error = new Error("The operation was aborted", { cause: reason });
  return Object.assign(error, { name: "AbortError", code: "ABORT_ERR" });
}

function divertReadline(isStdin: (stream: unknown) => boolean): void {
  // Node's own leaves a listener behind, which would seem to want more.
  readline.emitKeypressEvents = (stream, lines) => void (isStdin(stream) || emitKeypressEvents(stream, lines));
  for (const module of [readline, readlinePromises]) {
    const create = module.createInterface as (...args: unknown[]) => readline.Interface;
    const createInterface = (first: { input?: unknown } | undefined, ...rest: unknown[]): readline.Interface => {
      if (!isStdin(first) && !isStdin(first?.input)) return create(first, ...rest);
      const input = idleStream();
      const lines = create(isStdin(first) ? input : { ...first, input }, ...rest);
      adopt(lines, input, module === readline);
      return lines;
    };
    Object.assign(module, { createInterface });
  }
}

/** The host's answer comes by the event loop, which such a read would block. */
function refuseSyncReads(): void {
  function refuse(fromPackage: boolean): never {
    const site = readSite();
    const error = new Unanswered(
      `The code reads the terminal synchronously, which the debugger cannot answer. Use "await question()" of node:readline/promises, ask with interrupt() in a node, or put the value into the env file .env.`,
      site.source,
    );
    // readline-sync would catch it, and try a shell.
    if (site.mayRead() && fromPackage) site.fail(error);
    throw error;
  }
  for (const name of ["readFileSync", "readSync", "openSync"] as const) {
    const original = fs[name] as (...args: unknown[]) => unknown;
    const guarded = (...args: unknown[]): unknown => {
      const [file] = args;
      if (file === 0 || file === "/dev/stdin") refuse(false);
      // Others open it only to learn its size.
      if (file === "/dev/tty" && SYNC_PACKAGES.test(new Error().stack ?? "")) refuse(true);
      return original(...args);
    };
    Object.assign(fs, { [name]: Object.assign(guarded, original) });
  }
}

function watchOutput(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    const isWritten = write(chunk, ...rest);
    notePrinted(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
    return isWritten;
  };
}

export function installTerminal(): void {
  const streams = new WeakSet<object>();
  let stdin: Readable | undefined;
  Object.defineProperty(process, "stdin", {
    configurable: true,
    enumerable: true,
    get(): Readable {
      // One that has been read to its end gives way, for the node's next run.
      if (!stdin || stdin.destroyed) streams.add((stdin = createStdin()));
      return stdin;
    },
  });
  divertReadline((stream) => streams.has(stream as object));
  refuseSyncReads();
  for (const stream of [process.stdout, process.stderr]) watchOutput(stream);
  syncBuiltinESMExports();
}
