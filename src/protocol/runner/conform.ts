/** The runner method `conform`, which holds edited values against the types that the user's code declares. */
import * as z from "zod";
import { value, type Fields } from "../values";

const fields = z.custom<Fields>((candidate) => typeof candidate === "object" && candidate !== null);

/** Where a value differs from what it was. Anything that is not named here is untouched. */
const changed = z.object({
  /** It is the same object or list, and these of its keys or indexes were changed, added or removed. */
  get members(): z.ZodOptional<z.ZodRecord<z.ZodString, typeof changed>> {
    return z.record(z.string(), changed).optional();
  },
  /** Otherwise it is new as a whole, in the place of this. */
  before: value.optional(),
});
export type Changed = z.infer<typeof changed>;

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
    changed: z.record(z.string(), changed),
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
