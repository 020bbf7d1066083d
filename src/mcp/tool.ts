/** What a tool is, and the arguments that several share. */
import * as z from "zod";
import type { Json, JsonObject } from "../protocol/values";
import type { Outcome, Runs } from "./runs";
import type { Caller } from "./service";
import type { Workspace } from "./workspace";

export interface Context {
  workspace: Workspace;
  runs: Runs;
  caller: Caller;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  /** A `query` runs none of the user's code and changes nothing. */
  kind: "query" | "runs code";
  description: string;
  arguments: Shape;
  work(args: z.output<z.ZodObject<Shape>>, context: Context): Outcome | Promise<Outcome>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition as unknown as Tool;
}

/** It is listed as a text, and a number is taken too. */
export const name = z.preprocess((given) => (typeof given === "number" ? String(given) : given), z.string().min(1));
export const step = z.union([z.number(), z.string().min(1)]).transform(String);
export const object = z.looseObject({}) as z.ZodType<JsonObject>;
/** Spelled out, as some clients send a value of no declared type as a text. */
export const anyJson = z.union([
  object,
  z.string(),
  z.number(),
  z.boolean(),
  z.array(z.unknown()),
  z.null(),
]) as z.ZodType<Json>;

export const graph = z.string().min(1).optional();
export const page = z.number().int().min(1).optional();
export const onThread = { threadId: name.optional().describe("Default: the newest"), graph };
export const afterStep = step.optional().describe("The state after this step. Default: the latest");
