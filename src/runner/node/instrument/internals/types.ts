/** The private parts of LangGraph.js that this folder relies on, as they are from 0.4 on. No other code touches them. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Checkpoint } from "@langchain/langgraph";

export interface Channel {
  lc_graph_name: string;
  /** The reducer. */
  operator?: unknown;
  /** It refuses a second value in one step. */
  guard?: boolean;
  isAvailable(): boolean;
  get(): unknown;
  checkpoint(): unknown;
  update(values: unknown[]): boolean;
}

export interface Task {
  id: string;
  name: string;
  path?: unknown[];
  input: unknown;
  writes: [string, unknown][];
  /** `first` is the node itself, which its writers and routers follow. */
  proc: { first?: { func?: unknown }; invoke(input: unknown, config: unknown): Promise<unknown> };
  timeout?: unknown;
  config?: { configurable?: { __pregel_scratchpad?: Scratchpad } };
}

interface Scratchpad {
  /** The answers to the task's interrupts. */
  resume: unknown[];
  /** The index of its last call of `interrupt()`. */
  interruptCounter: number;
  subgraphCounter: number;
}

export interface Invokable {
  invoke(input: unknown, config?: RunnableConfig): Promise<unknown>;
}

export interface Router {
  path: Invokable & { func?: unknown; bound?: { func?: unknown } };
  ends?: Record<string, string>;
  _route(input: unknown, config: RunnableConfig, ...rest: unknown[]): Promise<unknown>;
}

export type CallOptions = Pick<RunnableConfig, "configurable" | "signal">;

export interface Loop {
  input: unknown;
  isNested: boolean;
  config: Pick<RunnableConfig, "metadata" | "callbacks"> & {
    recursionLimit: number;
    configurable?: Record<string, unknown>;
    context?: unknown;
  };
  /** Its tasks inherit from this. A call with no callbacks has none. */
  manager?: { inheritableHandlers: unknown[] };
  checkpointer?: object;
  checkpoint: Checkpoint;
  checkpointConfig: unknown;
  checkpointMetadata: unknown;
  channels: Record<string, Channel>;
  tasks: Record<string, Task>;
  store?: { store: object };
  status: string;
  /** The step that runs next, and the last one that may. */
  step: number;
  stop: number;
  updatedChannels?: Set<string>;
  durability?: string;
  _checkpointerChainedPromise: Promise<unknown>;
  tick(params: unknown): Promise<boolean>;
  finishAndHandleError(error?: unknown): Promise<unknown>;
  putWrites(taskId: string, writes: [string, unknown][], isCached?: boolean): void;
  acceptPush(caller: Task, ...args: unknown[]): Promise<Task | undefined>;
  scheduleErrorHandler?(failed: Task, error: unknown): Task | undefined;
  _reapplyWritesToSucceededNodes?(tasks: Record<string, Task>): void;
  _matchCachedWrites(): Promise<{ task: Task }[]>;
}

export interface StepRunner {
  tick(options: { timeout?: number }): Promise<void>;
  _commit(task: Task, error?: Error): void;
}

export interface PregelNode {
  triggers: string[];
  bound?: { func?: unknown; lg_is_pregel?: boolean };
  /** The first write's mapper turns what the node returns into the state's updates. */
  writers?: { writes?: { channel?: string; mapper?: Invokable }[] }[];
  ends?: string[];
  errorHandlerNode?: string;
  isErrorHandler?: boolean;
}

export interface Builder {
  edges: Iterable<[string, string]>;
  waitingEdges?: Iterable<[string[], string]>;
  branches: Record<string, Record<string, Router>>;
  nodes: Record<string, { defer?: boolean } | undefined>;
}

export interface Pregel {
  name?: string;
  nodes: Record<string, PregelNode>;
  channels: Record<string, Channel | undefined>;
  builder?: Builder;
  streamChannelsAsIs: string | string[];
  outputChannels: string | string[];
  interruptBefore?: string[] | "*";
  interruptAfter?: string[] | "*";
  stepTimeout?: number;
  store?: object;
  checkpointer?: unknown;
  getSubgraphs(): Iterable<[string, Pregel]>;
  _prepareStateSnapshot(params: unknown): Promise<{ values: unknown; tasks: Pick<Task, "id" | "name" | "path">[] }>;
  /** Each way of making a graph ends with it. */
  validate(): unknown;
  /** Each way of calling one goes through it. */
  _streamIterator(input: unknown, options?: CallOptions): AsyncGenerator<unknown>;
  _runLoop(params: LoopParams): Promise<void>;
}

export interface LoopParams {
  loop: Loop;
  runner: StepRunner;
}
