/** How much the property tests try. The defaults are CI's, and the same at each run. */

export const SEED = Number(process.env.PROPERTY_SEED ?? 1);

export function countOf(inCi: number): number {
  return Number(process.env.PROPERTY_COUNT ?? inCi);
}
