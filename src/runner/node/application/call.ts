/** One outermost call of a graph: its recording, and what the host may do with its graph, then and later. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { GraphError, SourceLocation } from "../../../protocol/graph";
import type { CallBegan } from "../../../protocol/runner/application";
import type { RunnerMethod, RunnerParams, RunSettings } from "../../../protocol/runner/methods";
import type { Json } from "../../../protocol/values";
import type { Caller } from "../drive/runs";
import { serveGraph } from "../drive/serve";
import { recordingCalls } from "../instrument/calls";
import { observeRun } from "../instrument/internals/gate";
import { copyAsCalled, langGraphsOwn, listenIn, startOf } from "../instrument/internals/observed-loop";
import { shapeOf } from "../instrument/internals/shape";
import type { CallOptions, Loop, Pregel } from "../instrument/internals/types";
import { createSaver, Places } from "../instrument/saver";
import type { LoadedGraph } from "../loading/load";
import { describeError } from "../loading/locations";
import type { Graph } from "../loading/pick";
import { hideWhile } from "../values/secret-texts";
import type { Answer, Leg } from "./answer";
import type { Connection } from "./connection";
import { ApplicationLink } from "./link";
import type { Opened } from "./opened";
import { laidOver, plainPart, possibleCredentialsIn, storedPart, unstoredPart, usersOwn } from "./settings";

export interface Found {
  graph: Pregel;
  loop: Loop;
  library: Opened;
  frames: SourceLocation[];
  /** Only where it may be held. */
  answer?: Answer;
}

const LANGCHAINS_STORAGE = Symbol.for("ls:tracing_async_local_storage");
const CANCELLED: GraphError = { name: "AbortError", message: "The application has cancelled the call." };
/** A test may fake the clock later. */
const { now } = Date;
const EVERYWHERE = { everywhere: true, namespaces: [], nodes: [], keys: [], timeouts: [] };

export class Call {
  readonly news: CallBegan;
  private readonly places = new Places();
  private readonly observed: ApplicationLink;
  /** That of the run which gives the caller its answer. */
  private link: ApplicationLink;
  private readonly inContext?: ReturnType<typeof AsyncLocalStorage.snapshot>;
  private handlers?: Map<RunnerMethod, (params: never) => unknown>;
  private finish?: (interruptIds: Record<string, string>) => void;
  private isRecording = true;

  constructor(
    private readonly id: number,
    private readonly found: Found,
    private readonly connection: Connection,
    mayHold: boolean,
  ) {
    const { graph, loop, library, frames } = found;
    const { configurable = {}, context, recursionLimit, metadata } = loop.config;
    const graphId = configurable.graph_id ?? metadata?.graph_id;
    const { loadedId, resumes, answer } = startOf(loop, library.langgraph);
    this.news = {
      runId: id,
      at: now(),
      threadId: configurable.thread_id?.toString(),
      origin: { frames, graphId: typeof graphId === "string" ? graphId : undefined },
      shape: shapeOf(graph),
      hasCheckpointer: Boolean(loop.checkpointer),
      hasStore: Boolean(loop.store),
      settings: {
        configurable: storedPart(usersOwn(configurable)),
        context: plainPart(context),
        recursionLimit: Number.isSafeInteger(recursionLimit) ? recursionLimit : undefined,
      },
      unstored: unstoredPart(configurable, context),
      loadedId,
      resumes,
      answer: plainPart({ answer })?.answer,
    };
    this.link = this.observed = new ApplicationLink(
      connection,
      id,
      mayHold ? { holds: EVERYWHERE, resumes: [] } : undefined,
      found.answer?.options.signal,
    );
    if (mayHold) this.inContext = AsyncLocalStorage.snapshot();
  }

  get isUnderWay(): boolean {
    return this.isRecording || (this.found.answer?.isOpen ?? false);
  }

  async record(runLoop: () => Promise<void>): Promise<void> {
    const { observed: link, places, news } = this;
    const { loop, library } = this.found;
    const { libraries } = library;
    const show = hideWhile(possibleCredentialsIn([news.settings, news.unstored ?? null] as Json));
    const settings = { threadId: news.threadId ?? "", streamTokens: false };
    let running: Promise<void> | undefined;
    await link.guarded(() =>
      recordingCalls(libraries, link, settings, async (handler) => {
        const earlier = new Places();
        const saver = createSaver(libraries, link, places, earlier);
        listenIn(loop, handler);
        observeRun(loop, { libraries, link, saver, places, earlier, mutationsInside: new Set(), retried: new Set() });
        await (running = runLoop()).catch(() => {});
      }),
    );
    const end = (failure?: { error: unknown }): void => {
      link.guarded(() => {
        link.close();
        this.connection.ended({ runId: this.id, error: failure && this.describe(failure.error) });
      });
      show();
      this.isRecording = false;
    };
    await (running ?? runLoop()).then(
      () => end(),
      (error: unknown) => {
        end({ error });
        throw error;
      },
    );
  }

  stopRecording(): void {
    this.link.abort();
  }

  answer(method: RunnerMethod, params: RunnerParams<RunnerMethod>): unknown {
    const isOwnRun = "runId" in params && params.runId === this.id;
    if (method === "hold" && isOwnRun) return this.observed.hold((params as RunnerParams<"hold">).holds);
    if (method === "abort" && isOwnRun) return this.observed.abort();
    if (method === "finishCall") return this.finish?.((params as RunnerParams<"finishCall">).interruptIds);
    const { settings } = params as { settings?: RunSettings };
    const live = settings ? { ...params, settings: this.live(settings) } : params;
    const handler = this.served().get(method);
    if (!handler) throw new Error("That cannot be done inside an application.");
    return handler(live as never);
  }

  /** LangGraph has only the word "Abort" for a cancellation. */
  private describe(error: unknown): GraphError {
    const described = describeError(error);
    const isCancelled = this.found.answer?.options.signal?.aborted && described.message === "Abort";
    return isCancelled ? CANCELLED : described;
  }

  private live(settings: RunSettings): RunSettings {
    const { configurable, context } = this.found.loop.config;
    const told = this.news.settings;
    return {
      ...settings,
      configurable: laidOver(usersOwn(configurable), told.configurable, settings.configurable),
      context: laidOver(context, told.context, settings.context),
    } as RunSettings;
  }

  private served(): Map<RunnerMethod, (params: never) => unknown> {
    if (this.handlers) return this.handlers;
    const { graph, loop, library } = this.found;
    const storage = Reflect.get(globalThis, LANGCHAINS_STORAGE) as AsyncLocalStorage<unknown> | undefined;
    // The application's own context, such as its user, without the callbacks and the signal of a call that is over.
    const inContext = <Result>(work: () => Result): Result =>
      this.inContext!(() => (storage ? storage.run(undefined, work) : work()));
    const loaded: LoadedGraph = {
      ...library,
      graph: copyAsCalled(graph as unknown as Graph, loop),
      exportName: "",
      origin: { exports: {}, value: graph, takesSettings: false, steps: [], inContext },
      names: {},
      script: {},
      prepareInput: async (input) => input,
    };
    const handlers = (this.handlers = new Map());
    serveGraph(
      (method, handler) => void handlers.set(method, handler),
      this.connection.peer,
      loaded,
      library.libraries,
      {
        places: this.places,
        callerOf: (params) => this.callerOf(params),
      },
    );
    return handlers;
  }

  /** Nothing for a branch in the debugger alone. */
  private callerOf({ replaces, runId, holds, resumes }: RunnerParams<"run">): Caller | undefined {
    const { answer } = this.found;
    if (replaces === undefined || !answer?.isOpen) return undefined;
    const [old, link] = [this.link, new ApplicationLink(this.connection, runId, { holds, resumes })];
    const reason = Object.assign(new Error("Aborted: the debugger has gone on from another checkpoint."), {
      name: "AbortError",
    });
    this.link = link;
    let begin!: (leg: Leg) => void;
    let failed!: Caller["failed"];
    answer.takeOver(reason, new Promise((...settle) => ([begin, failed] = settle)));
    old.replace(reason);
    return {
      link,
      failed,
      cancellation: () => (answer.options.signal?.aborted ? CANCELLED : undefined),
      invoke: (graph, input, options) =>
        new Promise((resolve, reject) => {
          const finished = new Promise<Record<string, string>>((finish) => (this.finish = finish));
          const end: Leg["end"] = (failure) => {
            if (failure) reject(failure.error as Error);
            else resolve(undefined);
            return link.unlessAborted(finished).catch(() => ({}));
          };
          const around = AsyncLocalStorage.snapshot();
          begin({
            graph: graph as Pregel,
            input,
            options: this.withCallersOptions(answer.options, options),
            around,
            end,
          });
        }),
    };
  }

  /** Its stream modes and callbacks stay. Where it begins is now the host's to say. */
  private withCallersOptions(own: CallOptions, options: CallOptions): CallOptions {
    const { thread_id = options.configurable?.thread_id } = this.found.loop.config.configurable ?? {};
    const configurable = { ...langGraphsOwn(own.configurable), ...options.configurable, thread_id };
    return { ...own, ...options, configurable };
  }
}
