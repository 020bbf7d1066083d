/** Groups a checkpoint's pending writes as a saver's `putWrites` takes them. */
export function writesByTask<Written>(pending: [string, string, Written][]): Map<string, [string, Written][]> {
  const byTask = new Map<string, [string, Written][]>();
  for (const [taskId, channel, value] of pending) {
    if (!byTask.has(taskId)) byTask.set(taskId, []);
    byTask.get(taskId)!.push([channel, value]);
  }
  return byTask;
}
