/** The attributes of a `langgraph` launch configuration. */
import * as z from "zod";
import { DEFAULT_STORAGE } from "../names";
import { json, jsonObject } from "../values";
import { reuseToolResults } from "./held-calls";

/** `11` and `"11"` are one thread. */
export const threadId = z.union([z.string().min(1), z.number()]).transform(String);

export const launchAttributes = z.object({
  graph: z.string().min(1),
  cwd: z.string().optional(),
  input: json.optional(),
  threadId: threadId.optional(),
  stopOnEntry: z.boolean().default(true),
  recursionLimit: z.number().int().min(1).optional(),
  configurable: jsonObject.optional(),
  context: jsonObject.optional(),
  /** `null` removes a variable. */
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  envFile: z.string().optional(),
  runtimeExecutable: z.string().optional(),
  runtimeArgs: z.array(z.string()).optional(),
  storage: z.string().default(DEFAULT_STORAGE),
  replay: z.string().min(1).optional(),
  importFrom: z.string().optional(),
  streamTokens: z.boolean().default(false),
  reuseModelReplies: z.boolean().default(false),
  reuseToolResults: reuseToolResults.default(false),
  allowCallsAtLoad: z.boolean().default(false),
  /** Writes a log of the protocol, to this file or to a temporary one. */
  trace: z.union([z.boolean(), z.string().min(1)]).default(false),
  /** The cell that a notebook's `name@N` has moved to since an earlier session, whose threads are kept under `N`. */
  __cell: z.number().int().min(1).optional(),
  /** The interpreter that the editor has active. Unlike `runtimeExecutable`, it may give way to the project's own. */
  __editorsPython: z.string().optional(),
  /** VS Code's Run Without Debugging: no breakpoint holds. */
  noDebug: z.boolean().default(false),
});
export type Launch = z.output<typeof launchAttributes>;
export type LaunchAttributes = z.input<typeof launchAttributes>;

/** What a client sends: a launch has either `graph` or `command`. */
export const launchRequest = launchAttributes.extend({
  graph: launchAttributes.shape.graph.optional(),
  command: z.array(z.string()).min(1).optional(),
  stopOnEntry: z.boolean().optional(),
});
export type LaunchRequest = z.output<typeof launchRequest>;
export type ApplicationLaunch = Omit<Launch, "graph"> & { command: string[] };
