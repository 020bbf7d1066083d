/** Coalesces work that is asked for faster than it can be done. */

/**
 * Runs one job at a time. Of the values given meanwhile, only the last gets a job.
 * `isStale` tells a job that a newer value is waiting.
 */
export function latestOnly<T>(job: (value: T, isStale: () => boolean) => Promise<void>): (value: T) => void {
  let next: { value: T } | undefined;
  let busy = false;

  async function drain(): Promise<void> {
    busy = true;
    try {
      while (next) {
        const { value } = next;
        next = undefined;
        await job(value, () => next !== undefined);
      }
    } finally {
      busy = false;
    }
  }

  return (value) => {
    next = { value };
    if (!busy) void drain();
  };
}
