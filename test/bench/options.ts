/** What the command line chose. scripts/bench.mjs lists the options. */
import * as z from "zod";
import { FRESH_LANGUAGES } from "../support/languages";
import type { Shape } from "./shapes";

const count = z.coerce.number().int().positive();

export const options = z
  .object({
    language: z.enum(["ts", "py"]).optional(),
    size: count.optional(),
    rounds: count.optional(),
    store: z.string().optional(),
  })
  .parse(JSON.parse(process.env.BENCH_OPTIONS ?? "{}"));

export const languages = FRESH_LANGUAGES.filter(({ extension }) => (options.language ?? extension) === extension);

export const sizeOf = (shape: Shape): number => options.size ?? shape.size;

export const rounds = (usual: number): number => options.rounds ?? usual;
