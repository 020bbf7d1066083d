/** The host's requests for sending a recorded model call again. */
import * as z from "zod";
import { graphError } from "../graph";
import { blobs, hash, jsonObject, value } from "../values";

/** What it takes to send a model call again, besides its messages. */
export const resend = z.object({
  /** The runner keeps the client and the options of its newest `KEPT_CLIENTS` calls under these. No other process has the same. */
  key: z.string(),
  streams: z.boolean().optional(),
  isAwaited: z.boolean().optional(),
  /** The call's options, such as its tools, in a form of the runner's. Left out unless all of them are plain data. */
  options: jsonObject.optional(),
});
export type Resend = z.infer<typeof resend>;

export const tryMethods = {
  /** Sends the messages once, through a kept client. `abort` ends it. `output` holds no `ListNode`. */
  tryCall: {
    params: z.object({ runId: z.int(), key: z.string(), messages: hash, overrides: jsonObject, blobs }),
    /** With neither, nothing is kept under the key. */
    result: z.object({ output: value.optional(), error: graphError.optional() }),
  },
  /** Keeps each chat model that the process has with these options, and describes it as its call would be. */
  findClients: {
    params: resend.omit({ key: true }).extend({ options: jsonObject }),
    result: z.object({
      clients: z.array(z.object({ key: z.string(), setup: jsonObject, parameters: jsonObject.optional() })),
    }),
  },
  /** The compiled graphs in the process that have this node, but for the loaded one. `runNode` takes an `owner`. */
  findGraphs: {
    params: z.object({ node: z.string() }),
    result: z.object({ graphs: z.array(z.object({ owner: z.int(), nodes: z.array(z.string()) })) }),
  },
} as const;
