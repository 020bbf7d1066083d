/** The one hook at model and tool calls. Reuse and call breakpoints are what the host makes of it. */
import * as z from "zod";
import { graphError } from "../graph";
import { blobs, hash, json, jsonObject } from "../values";
import { byHand, callKind, modelRequest, stateWrites, storeItem } from "./events";

/** Its blobs have been reported. */
export const callGate = z.object({
  taskId: z.string(),
  callKind,
  name: z.string(),
  /** A model's messages, or a tool's arguments without those that are injected. */
  input: hash,
  /** What that was at first, once a verdict has changed it. */
  originalInput: hash.optional(),
  /** Of a model, as in the call's event. */
  parameters: jsonObject.optional(),
  request: modelRequest.optional(),
  /** Of a tool: the id of the model's call that it answers, and the JSON Schema of its arguments. */
  toolCallId: z.string().optional(),
  schema: jsonObject.optional(),
  /** The call has been made, has failed, and has been reported. */
  error: graphError.optional(),
  /** Pieces of a reply had been passed on by then, so no other reply can take its place. */
  isPartial: z.boolean().optional(),
});
export type CallGate = z.infer<typeof callGate>;

/** With none of its optional parts, the call is made as it is, or its failure is let through. */
export const callVerdict = z.object({
  /** The failed call is taken up again, as the rest says. */
  again: z.boolean().optional(),
  /**
   * The input from now on. `kept` has, by key or index, the members that are the runner's own from that key or index of
   * the old input. So they stay the same objects, and keep credentials that the host never had.
   */
  input: z.object({ value: hash, kept: z.record(z.string(), z.string()) }).optional(),
  /** These two are in place of the call: a model's reply or a tool's result, or the message of an error to throw. */
  output: hash.optional(),
  error: z.string().optional(),
  /** Of an error that is on record: its class and fields, and the HTTP status that it told of. */
  errorType: z
    .object({
      name: z.string(),
      errorClass: z.string().optional(),
      errorFields: jsonObject.optional(),
      status: z.int().optional(),
    })
    .optional(),
  /** A tool that is not to run still checks the arguments against its schema. */
  checksArguments: z.boolean().optional(),
  /** An awaited call that was cancelled waits this long for that to happen again. */
  delayMs: z.number().optional(),
  /** Before its answer, a tool that is not to run calls `interrupt()` with each of these. */
  questions: z.array(json).optional(),
  /** With a reused result, as in the call's event. */
  stateWrites: stateWrites.optional(),
  /** With a reused result: what the tool wrote to the supplied long-term store, to be written again. */
  storeItems: z.array(storeItem).optional(),
  /** For the call's event. */
  reused: z.boolean().optional(),
  byHand: byHand.optional(),
  /** The host need not have stored these. */
  blobs,
});
export type CallVerdict = z.infer<typeof callVerdict>;
