/** Tells whether a process has ended. It imports nothing, as it also runs in the extension host. */
export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
