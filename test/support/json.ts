/** JSON as a formatter leaves it. */

/** Indented, with each object's keys in the order that `arrange` gives. */
export function withKeys(json: string, arrange: (keys: string[]) => string[]): string {
  const arranged = (_key: string, value: Record<string, unknown>) =>
    value?.constructor === Object
      ? Object.fromEntries(arrange(Object.keys(value)).map((key) => [key, value[key]]))
      : value;
  return JSON.stringify(JSON.parse(json), arranged, 2);
}
