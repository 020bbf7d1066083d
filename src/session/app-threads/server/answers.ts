/** What is read of a server's answers. The two servers differ in the rest. */
import * as z from "zod";
import { plainJson } from "../../../protocol/typed-json";
import { json, jsonObject } from "../../../protocol/values";

const checkpoint = z.object({ checkpoint_id: z.string().nullish(), checkpoint_ns: z.string().nullish() }).nullish();

const task = z.object({
  id: z.string(),
  name: z.string(),
  path: z.array(json).nullish(),
  error: json.optional(),
  interrupts: z.array(json).nullish(),
  /** Only a task whose node is a subgraph has one, and not always. */
  checkpoint,
  result: json.optional(),
});
export type ServerTask = z.infer<typeof task>;

export const serverState = z.object({
  values: json.optional(),
  next: z.array(z.string()),
  tasks: z.array(task),
  metadata: jsonObject.transform(plainJson).nullish(),
  created_at: z.string().nullish(),
  checkpoint,
  parent_checkpoint: checkpoint,
});
export type ServerState = z.infer<typeof serverState>;

const config = z.object({ configurable: jsonObject.nullish(), recursion_limit: z.number().nullish() }).nullish();

export const serverThread = z.object({
  thread_id: z.string(),
  updated_at: z.string(),
  status: z.string(),
  metadata: jsonObject.nullish(),
  values: json.optional(),
  config,
});
export type ServerThread = z.infer<typeof serverThread>;

export const serverRun = z.object({
  run_id: z.string(),
  created_at: z.string(),
  updated_at: z.string().nullish(),
  status: z.string(),
  kwargs: z
    .object({ input: json.optional(), command: jsonObject.nullish(), context: json.optional(), config })
    .nullish(),
});
export type ServerRun = z.infer<typeof serverRun>;

export const serverDrawing = z.object({
  nodes: z.array(z.object({ id: z.coerce.string() })),
  edges: z.array(z.object({ source: z.string(), target: z.string(), conditional: z.boolean().nullish() })),
});
export type ServerDrawing = z.infer<typeof serverDrawing>;

export const updateAnswer = z.object({ checkpoint: z.object({ checkpoint_id: z.string() }) });
