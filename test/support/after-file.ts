/** Clean-ups for the end of a test file. Files share their modules, so an `afterAll` in one would serve only the first. */
const cleanUps: (() => unknown)[] = [];

export function afterFile(cleanUp: () => unknown): void {
  cleanUps.push(cleanUp);
}

/** Newest first. */
export async function cleanUpFile(): Promise<void> {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}
