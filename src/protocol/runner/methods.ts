/**
 * The runner protocol: JSON-RPC with `Content-Length` headers, the same for every language. This file has the host's
 * requests, and `host-methods.ts` the runner's.
 *
 * The host listens on two local pipes, `<address>-in` and `<address>-out`, and passes the address and its own
 * process id as the runner's two arguments. The runner reads from the first and writes to the second: a blocking
 * read on a Windows pipe would hold up writes to the same one. It ends when they close or the host is gone.
 *
 * A request that fails answers with a JSON-RPC error whose message is for the user: the cause and the next step.
 * Its `data` may be a `SourceLocation`. Its code is 1, or `NEEDS_CALL_CODE`.
 *
 * After a change to these schemas, `node scripts/python-protocol.mjs` writes Python's types again.
 */
import * as z from "zod";
import { graphDescription, graphError, graphShape } from "../graph";
import { storeItem } from "./events";
import { conformMethod } from "./conform";
import { tryMethods } from "./tries";
import { savedRow, sourceTuple } from "./app-threads";
import { blobs, hash, json, jsonObject, value } from "../values";

const runSettings = z.object({
  threadId: z.string(),
  recursionLimit: z.int().optional(),
  configurable: jsonObject.optional(),
  context: jsonObject.optional(),
  /** For a graph that langgraph.json lists: the rest of the config that LangGraph's server would give it. */
  server: z.object({ runId: z.string(), metadata: jsonObject }).optional(),
  streamTokens: z.boolean(),
  /** The host stands in for the long-term store. A model that has no gate is refused. */
  isReplay: z.boolean().optional(),
});
export type RunSettings = z.infer<typeof runSettings>;

/**
 * What a runner must not write down of an object that is no plain data, such as a client. The host adds it as
 * `secrets` to `load` and to each request that has `settings`.
 */
export const secretTexts = z.object({
  /** A field is hidden if it is one of these, with or without one of `prefixes`, or if it has one of `parts` in it. */
  values: z.array(z.string()),
  prefixes: z.array(z.string()),
  parts: z.array(z.string()),
  /** A long text is never cut inside one of these, as the host looks for them piece by piece. */
  uncut: z.array(z.string()),
  /** The names of those that the host has judged, as the process got them. */
  variables: z.array(z.string()),
  /** Any other value in the environment, set by a launcher or the graph's code, is one of `values` from this length on. */
  shortestVariable: z.int(),
});
export type SecretTexts = z.infer<typeof secretTexts>;

/** A node, after the subgraph nodes that enclose it, and what it is given. */
const nodeCall = z.object({
  path: z.array(z.string()),
  /** It may be the state of a graph around the node's own. Keys that the node's graph lacks do not count. */
  state: z.record(z.string(), hash),
  /** A `Send`'s input, which the node gets in place of the state. */
  input: hash.optional(),
});
export type NodeCall = z.infer<typeof nodeCall>;

/** The calls before which a run asks at `callGate`: `model:NAME`, `tool:NAME`, or with `*` all of a kind. */
const calls = z.array(z.string()).optional();

/** A call of a part of the graph, beside any run. */
const asideCall = nodeCall.extend({
  runId: z.int(),
  settings: runSettings,
  calls,
  /** The node's graph, as `findGraphs` has named it, and whether that seems to have been awaited. */
  owner: z.int().optional(),
  isAwaited: z.boolean().optional(),
  /** To the node's interrupts, in order. */
  answers: z.array(json).optional(),
  /** For a throwaway copy of the supplied long-term store. */
  storeItems: z.array(storeItem).optional(),
  blobs,
});

/** What one task got and gave. Its values have their lists in place. */
const testCase = z.object({
  title: z.string(),
  node: z.string(),
  /** A `Send`'s input, which the node gets in place of the state. */
  input: value.optional(),
  /** `prompt` has a text for each message that the model was sent, with the mark of `varying` where that applies. */
  replies: z.array(z.object({ prompt: z.array(z.string()), reply: value })),
  /** To its interrupts, in order. */
  answers: z.array(json),
  /** Its writes to the state, with messages as plain objects and with that mark. */
  expected: z.record(z.string(), value),
  /** The nodes that it made pending, by an edge, a router or a `Command`. */
  targets: z.array(z.string()),
});
export type TestCase = z.infer<typeof testCase>;

/** Source text, or a list in brackets that takes one line if it fits and a line for each item if not. */
export type Code = string | { open: string; items: Code[]; close: string };

export const gateTask = z.object({
  id: z.string(),
  name: z.string(),
  /** The channels whose values make it pending. */
  triggers: z.array(z.string()),
  /** For a `Send`: its place in the `__pregel_tasks` channel. */
  sendIndex: z.number().optional(),
});
export type GateTask = z.infer<typeof gateTask>;

/**
 * The gates at which a run waits for the host. It also does where a loop resumes, and at the task gates of that step.
 * A path is a node's name or a state key, behind the name of each task around its loop and a slash.
 */
const holds = z.object({
  everywhere: z.boolean(),
  /** At every gate of these loops. */
  namespaces: z.array(z.string()),
  /** Before a task with one of these paths. A call of the functional API has a gate only for that, or for its timeout. */
  nodes: z.array(z.string()),
  /** Where the value at one of these paths is not that of the loop's last gate. */
  keys: z.array(z.string()),
  /** Before whatever has a timeout, in a loop whose paths have one of these before the name. */
  timeouts: z.array(z.string()),
  /** At the first gate of each subgraph, and before any timeout: the host may find a breakpoint's node there. */
  subgraphs: z.boolean().optional(),
  calls,
  /** At `callGate`, after any call has failed. */
  failedCalls: z.boolean().optional(),
  /** Before whatever has a timeout, as the user may be shown a call inside it. */
  anyTimeout: z.boolean().optional(),
});
export type Holds = z.infer<typeof holds>;

/** What nodes get of each key whose channel may save something else. `null` if they get nothing. */
export const views = z.record(z.string(), z.union([hash, z.null()])).optional();

/** A checkpoint of an application's thread, as its runner read it. */
const sourceCheckpoint = sourceTuple.extend({
  /** The pending tasks, as a gate would list them. */
  tasks: z.array(gateTask),
  views,
  /** Its graph's place in `shapes`. */
  shape: z.number(),
});
export type SourceCheckpoint = z.infer<typeof sourceCheckpoint>;

/** Requests from the host to the runner. */
export const runnerMethods = {
  /** Once per process. */
  load: {
    params: z.object({
      file: z.string(),
      exportName: z.string().optional(),
      /** The folders of langgraph.json's `dependencies`. */
      importPaths: z.array(z.string()),
      /**
       * For a notebook: its code cells, which may be unsaved. Without `cell`, the last binding of the name is taken.
       * Python knows a cell's code by the file name `<file>#cell<number>`.
       */
      notebook: z.object({ cells: z.array(z.string()), cell: z.int().optional() }).optional(),
      /** A call of a graph, a model or a tool is made if the graph needs its result. */
      allowCalls: z.boolean().optional(),
      /** For an export that is a factory. */
      configurable: jsonObject.optional(),
      context: jsonObject.optional(),
      /** What a factory's `configurable` has besides, such as `thread_id`. */
      ids: jsonObject.optional(),
      /** For a graph that langgraph.json lists. It has that file's `store.index` and `checkpointer.path`, with its folder. */
      server: z
        .object({
          storeIndex: z.object({ settings: jsonObject, folder: z.string() }).optional(),
          checkpointer: z.object({ path: z.string(), folder: z.string() }).optional(),
        })
        .optional(),
    }),
    result: graphDescription,
  },
  /** One call of the graph. It answers when that has ended and all of its events are sent. */
  run: {
    params: z.object({
      runId: z.int(),
      settings: runSettings,
      start: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("input"), input: json }),
        /** An input as it is on record, with its classes. It holds no `ListNode`. */
        z.object({ kind: z.literal("recorded"), value }),
        z.object({ kind: z.literal("continue") }),
        /** Answers by interrupt id. */
        z.object({ kind: z.literal("resume"), answers: jsonObject }),
      ]),
      /** It takes over from the last run, so values that no checkpoint holds (`UntrackedValue`) carry over. */
      takesOver: z.boolean(),
      holds,
      /** The namespaces that it resumes. Any other with a task's id in it has no checkpoint until this run writes one. */
      resumes: z.array(z.string()),
      /** What the supplied long-term store holds. Left out for a graph with a store of its own. */
      storeItems: z.array(storeItem).optional(),
      /**
       * In an application: the run that has been giving a call its answer. That one ends without a word, and the caller gets
       * this one's stream, result or error in its place. The call returns after `finishCall`, or once the recording has ended.
       */
      replaces: z.int().optional(),
    }),
    /** An interrupt is no error. `isCancelled`: the application has given up the call that this run was to answer. */
    result: z.object({ error: graphError.optional(), isCancelled: z.boolean().optional() }),
  },
  /** Replaces a run's holds. The answer follows the report of each gate that was passed under the old ones. */
  hold: { params: z.object({ runId: z.int(), holds }), result: z.null() },
  /** Gives up a run: its gates throw, and it reports nothing more. It answers at once. */
  abort: { params: z.object({ runId: z.int() }), result: z.null() },
  /** Changes the switches of the runs that are under way, from their next model call on. */
  configure: { params: runSettings.pick({ streamTokens: true }), result: z.null() },
  /**
   * Evaluates an expression in the graph's language, among the names of the graph's module, on a copy of a state and
   * with what else a node gets. What it writes to a store is thrown away. `result` holds no `ListNode`.
   */
  evaluate: {
    params: asideCall.pick({ state: true, input: true, settings: true, storeItems: true, blobs: true }).extend({
      expression: z.string(),
      /** Of a call at its gate. The expression sees it as `input`. */
      callInput: hash.optional(),
    }),
    result: z.object({ result: value, truthy: z.boolean() }),
  },
  /**
   * Calls one node on a copy of a state, beside any run that is held. No reducer, router, cache or gate is involved,
   * and nothing is reported. `runId` is only for `callGate`. The values hold no `ListNode`.
   */
  runNode: {
    params: asideCall,
    result: z.object({
      /** What the node returned, with each `Command` replaced by its `update`: one item, or several for a list. */
      updates: z.array(value),
      /** The nodes that its `Command`s go to. */
      goto: z.array(z.string()),
      /** It did not finish: the values of the interrupts that it raised, or what it threw. */
      interrupts: z.array(value).optional(),
      error: graphError.optional(),
    }),
  },
  /** Calls the routers that leave a node, or `__start__`, on a copy of a state. No node runs. */
  route: {
    params: asideCall,
    result: z.object({
      /** Node names after the path map, `__end__` among them, and `Send`s, which hold no `ListNode`. */
      targets: z.array(value),
      error: graphError.optional(),
    }),
  },

  ...tryMethods,
  conform: conformMethod,
  /** What the graph's context schema has against these settings. A path begins with `context` or `configurable`. */
  checkContext: {
    params: z.object({ settings: runSettings }),
    result: z.object({
      problems: z.array(z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() })),
    }),
  },

  /** The source of a test file for the language's usual test runner. Without `file`, the runner suggests one. */
  writeTest: {
    params: z.object({
      file: z.string().optional(),
      /** Of the graph that has the nodes. */
      graphPath: z.array(z.string()),
      stateKeys: z.array(z.string()),
      state: z.record(z.string(), value),
      cases: z.array(testCase),
      settings: runSettings,
      storeItems: z.array(storeItem),
      /** The environment variables that the graph may need. A placeholder gives way to a value that is set. */
      env: z.object({ plain: z.record(z.string(), z.string()), placeholders: z.record(z.string(), z.string()) }),
      /**
       * What may differ between two runs of the same step. `pattern` has one group, around all of it, matches the
       * mark too, and means the same in every language's regular expressions.
       */
      varying: z.object({ mark: z.string(), pattern: z.string() }),
    }),
    /** `indent` is one level of indentation. */
    result: z.object({
      file: z.string(),
      statements: z.array(json as z.ZodType as z.ZodType<Code>),
      indent: z.string(),
    }),
  },
  /** Opens a loopback port for the language's own debugger, once, and answers with a configuration that attaches. */
  listenForDebugger: {
    params: z.object({ debugpyPath: z.string().optional() }),
    result: z.object({ configuration: jsonObject }),
  },
  /** The thread and time of each of the newest checkpoints in the graph's own checkpointer. */
  listSource: {
    params: z.object({ limit: z.int() }),
    result: z.object({ checkpoints: z.array(z.object({ threadId: z.string(), ts: z.string() })) }),
  },
  /**
   * Reads a thread from the graph's own checkpointer, or else `rows`. Both are oldest first. Rows come in batches,
   * and `continues` says that the call before this one had their ancestors. Versions are the source's own.
   */
  readSource: {
    params: z.object({ threadId: z.string(), rows: z.array(savedRow).optional(), continues: z.boolean().optional() }),
    /** `unread` names what could not be built as the application has it. */
    result: z.object({
      checkpoints: z.array(sourceCheckpoint),
      shapes: z.array(graphShape),
      unread: z.array(z.string()),
      blobs,
    }),
  },
  /** The tasks that LangGraph will find pending at a checkpoint. Their ids derive from its id, namespace and step. */
  planTasks: { params: z.object({ tuple: sourceTuple, blobs }), result: z.object({ tasks: z.array(gateTask) }) },
  /**
   * What a server's `updateState` would make of the checkpoint: each channel's whole value, and the pending tasks.
   * Without `asNode` only the reducers of these keys run. `error` is what a reducer or a router threw.
   */
  tryUpdate: {
    params: z.object({ tuple: sourceTuple, blobs, values: jsonObject, asNode: z.string().optional() }),
    result: z.object({
      channels: z.record(z.string(), hash),
      tasks: z.array(gateTask),
      blobs,
      problem: z.string().optional(),
    }),
  },
  /** The id of the interrupt that the task with this namespace raises after so many answers. */
  interruptId: {
    params: z.object({ namespace: z.string(), answered: z.number() }),
    result: z.object({ id: z.string() }),
  },
  /**
   * Gives the tuples versions above `highestVersion`, in the same order, and saves them with the graph's own
   * checkpointer, unless `headId` is no longer the thread's newest. With `asRows` it only serialises them.
   */
  writeSource: {
    params: z.object({
      threadId: z.string(),
      headId: z.string(),
      highestVersion: z.union([z.number(), z.string()]),
      tuples: z.array(sourceTuple),
      /** By task id. A saver orders the writes of a step by these. */
      taskPaths: z.record(z.string(), z.string()),
      asRows: z.boolean(),
      blobs,
    }),
    result: z.object({ hasMovedOn: z.boolean(), rows: z.array(savedRow) }),
  },
  /** The items of the graph's own long-term store. */
  listStore: { params: z.object({}), result: z.object({ items: z.array(storeItem) }) },
  /** Writes one of them, or with `null` deletes it. A part that is as `listStore` shows it keeps its type. */
  putStore: { params: z.object({ item: storeItem }), result: z.null() },
} as const;

/** Requests that only a runner inside an application gets: see `application.ts`. */
export const applicationMethods = {
  /**
   * Lets the call return whose run was replaced. The application's checkpointer now has the interrupts under other ids,
   * so the chunks from the first interrupt on have waited for these.
   */
  finishCall: { params: z.object({ interruptIds: z.record(z.string(), z.string()) }), result: z.null() },
  /** When the process has joined, and whenever its environment has brought new ones. */
  secrets: { params: z.object({ texts: secretTexts }), result: z.null() },
} as const;

export const allMethods = { ...runnerMethods, ...applicationMethods };

export type RunnerMethod = keyof typeof allMethods;
export type RunnerParams<Method extends RunnerMethod> = z.infer<(typeof allMethods)[Method]["params"]>;
export type RunnerResult<Method extends RunnerMethod> = z.infer<(typeof allMethods)[Method]["result"]>;
