/** How much the property tests try. The defaults are CI's, and the same at each run. */

export const SEED = Number(process.env.PROPERTY_SEED ?? 1);

export function countOf(inCi: number): number {
  return Number(process.env.PROPERTY_COUNT ?? inCi);
}

/** The cases to run in place of the first few, as in `PROPERTY_CASES=17,230`. */
export const ONLY_CASES = process.env.PROPERTY_CASES?.split(",").map(Number);

/** A case that takes longer counts as a hang. */
export const PATIENCE_MS = Number(process.env.PROPERTY_PATIENCE_MS ?? 90_000);
