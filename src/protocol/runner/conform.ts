/** The runner method `conform`, which holds edited values against the types that the user's code declares. */
import * as z from "zod";
import type { Fields, Value } from "../values";

/** Where a value differs from what it was. Anything that is not named here is untouched. */
export interface Changed {
  /** It is the same object or list, and these of its keys or indexes were changed, added or removed. */
  members?: Record<string, Changed>;
  /** Otherwise it is new as a whole, in the place of this. */
  before?: Value;
}

const fields = z.custom<Fields>((candidate) => typeof candidate === "object" && candidate !== null);

/** No value here holds a `ListNode`. A `literal` that the schema gives no type stays one. */
export const conformMethod = {
  params: z.object({
    /** A node, after the subgraph nodes that enclose it. */
    path: z.array(z.string()),
    /** The values are the state of that node's graph, the input of a `Send` to the node, or a turn's input. */
    of: z.enum(["state", "send", "input"]),
    /** With untouched keys too, which a validator may read. */
    values: fields,
    /** The changed keys as they were. */
    before: fields,
    changed: z.custom<Record<string, Changed>>(),
  }),
  result: z.object({
    /** The changed keys, with the declared types. Left out where this process has not met the node's graph. */
    values: fields.optional(),
    /** `message` says what is expected there. */
    problem: z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() }).optional(),
  }),
};
export type ConformParams = z.infer<typeof conformMethod.params>;
export type ConformResult = z.infer<typeof conformMethod.result>;
