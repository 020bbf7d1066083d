/**
 * Hooks on all that a loading file may not do unasked. A refused call never ends, where that can be: an error would
 * reach the user's `catch`, and a loop around that would spin.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import childProcess from "node:child_process";
import { writeSync } from "node:fs";
import http from "node:http";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { EMBEDDINGS_PATHS, MODEL_PATHS } from "../../../../protocol/limits";
import { guardTerminal } from "../../link/terminal";
import { at } from "../errors";
import type { Library } from "../library";
import { describeError } from "../locations";

/** `model` is a tool's call too. */
export type Attempt = "graph" | "model" | "embeddings" | "request" | "look" | "shell" | "terminal" | "exit";

export interface GraphCall {
  graph: unknown;
  input: unknown;
  config: unknown;
}

/** Answers for the statement in whose course something is tried. */
export interface Watcher {
  allows(attempt: Attempt, call?: GraphCall): boolean;
  /** Nothing more of it is to be heard. */
  readonly isGivenUp: boolean;
}

export interface GuardedLoad {
  /** Answers for code that is in no statement, such as a factory. */
  readonly outside: Watcher | undefined;
  /** False if the load is over already. */
  endsWith(error: unknown): boolean;
}

export const watchers = new AsyncLocalStorage<Watcher>();
export const never = (): Promise<never> => new Promise(() => {});

/** Ends a statement whose refused call cannot be kept waiting. */
class Refusal extends Error {}

const endsWithOneOf = (paths: string[]): RegExp => new RegExp(`(?:${paths.join("|")})/?$`);
const [MODEL_PATH, EMBEDDINGS_PATH] = [endsWithOneOf(MODEL_PATHS), endsWithOneOf(EMBEDDINGS_PATHS)];

function attemptOf(method: string, address: string): Attempt {
  if (/^https?:\/\/mermaid\.ink\//.test(address)) return "look";
  const path = address.replace(/[?#].*/s, "");
  if (method.toUpperCase() !== "POST") return "request";
  return MODEL_PATH.test(path) ? "model" : EMBEDDINGS_PATH.test(path) ? "embeddings" : "request";
}

type Hook<Self> = (proceed: () => unknown, args: unknown[], self: Self) => unknown;

/** A proxy keeps the function's name, length and `promisify` symbols. */
function hook<Owner extends object>(owner: Owner, name: string, instead: Hook<Owner>): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== "function") return;
  const apply = (target: typeof original, self: Owner, args: unknown[]): unknown =>
    instead(() => Reflect.apply(target, self, args), args, self);
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

let hasRefused = false;

/** What a statement still prints once it is given up can only be about that. */
function noteRefusal(): false {
  if (hasRefused) return false;
  hasRefused = true;
  // A refusal may be thrown in a timer or a promise, and is nothing for the script's own handlers.
  hook(process, "emit", (proceed, [event, error]) =>
    (event === "uncaughtException" || event === "unhandledRejection") && error instanceof Refusal ? true : proceed(),
  );
  for (const stream of [process.stdout, process.stderr]) {
    hook(stream, "write", (proceed) => watchers.getStore()?.isGivenUp || proceed());
  }
  return false;
}

function refuse(): never {
  throw new Refusal();
}

export async function installGuards(library: Library | undefined, load: GuardedLoad): Promise<void> {
  const watcher = (): Watcher | undefined => watchers.getStore() ?? load.outside;
  const allows = (attempt: Attempt, call?: GraphCall): boolean =>
    (watcher()?.allows(attempt, call) ?? true) || noteRefusal();

  hook(globalThis, "fetch", (proceed, [resource, options]) => {
    const { url = resource, method = "GET" } = Object(resource) as { url?: unknown; method?: string };
    const isRemote = /^https?:/i.test(String(url));
    const attempt = attemptOf((options as RequestInit | undefined)?.method ?? method, String(url));
    return !isRemote || allows(attempt) ? proceed() : never();
  });
  hook(http.Agent.prototype, "addRequest", (proceed, [request]) => {
    const { method, path } = request as http.ClientRequest;
    return allows(attemptOf(method, path)) ? proceed() : undefined;
  });
  hook(net.Socket.prototype, "connect", (proceed, _args, socket) =>
    allows("request") ? proceed() : Object.assign(socket, { connecting: true }),
  );
  const startsProgram: Hook<object> = (proceed) => (allows("shell") ? proceed() : refuse());
  hook(childProcess.ChildProcess.prototype, "spawn", startsProgram);
  for (const name of ["spawnSync", "execSync", "execFileSync"]) hook(childProcess, name, startsProgram);
  hook(process, "exit", (proceed) => {
    if (!allows("exit")) return refuse();
    const source = load.outside && describeError(new Error()).source;
    if (source) writeSync(process.stderr.fd, `${at(source)} calls process.exit before the graph is made.\n`);
    return proceed();
  });
  guardTerminal({ mayRead: () => allows("terminal"), takes: (error) => load.endsWith(error) });
  syncBuiltinESMExports();
  if (!library) return;

  // CompiledStateGraph extends CompiledGraph, which extends Pregel.
  const pregel = Object.getPrototypeOf(Object.getPrototypeOf(library.langgraph.CompiledStateGraph.prototype)) as object;
  for (const name of ["invoke", "stream", "streamEvents"]) {
    hook(pregel, name, (proceed, [input, config], graph) => {
      if (allows("graph", { graph, input, config })) return proceed();
      // Whether the caller awaits it, iterates over it or pipes it.
      return name === "streamEvents" ? Object.assign(new ReadableStream(), { then() {}, next: never }) : never();
    });
  }

  // Every model and tool tells its callbacks before it starts. Hooking their own classes would mean importing them.
  const { CallbackManager } = await library.importPackage<typeof import("@langchain/core/callbacks/manager")>(
    "@langchain/core/callbacks/manager",
  );
  hook(CallbackManager, "configure", (proceed) => proceed() ?? (watcher() && new CallbackManager()));
  for (const name of ["handleChatModelStart", "handleLLMStart", "handleToolStart"]) {
    hook(CallbackManager.prototype, name, (proceed) => (allows("model") ? proceed() : never()));
  }
}
