/** Hands a command the signals that were sent to us alone. Those that the whole group got, such as Ctrl+C, it has had. */
import { spawn, type ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const ON_WINDOWS: NodeJS.Signals[] = ["SIGINT", "SIGBREAK"];
const ELSEWHERE: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
/** How far apart the witness's end and our own signal may be seen. */
const WITNESS_MS = 100;

/** Returns what ends it. */
export function passSignalsOn(pass: (signal: NodeJS.Signals) => void): () => void {
  const isWindows = process.platform === "win32";
  const witnessed = new Map<string | null, number>();
  let witness: ChildProcess | undefined;

  // Node is not told whom a signal was for. This process in our group ends with any that the group gets, and with us.
  function watch(): void {
    witness = spawn("cat", { stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
    witness.on("exit", (_code, signal) => {
      witnessed.set(signal, performance.now());
      if (signal && witness) watch();
    });
  }

  async function onSignal(signal: NodeJS.Signals): Promise<void> {
    const since = performance.now() - WITNESS_MS;
    await sleep(WITNESS_MS);
    // After the store has kept us busy, a timer comes before the news of the witness.
    await sleep(1);
    // A console's signal goes to all of its processes.
    if (!isWindows && (witnessed.get(signal) ?? -Infinity) < since) pass(signal);
  }

  const signals = isWindows ? ON_WINDOWS : ELSEWHERE;
  const listener = (signal: NodeJS.Signals): void => void onSignal(signal);
  for (const signal of signals) process.on(signal, listener);
  if (!isWindows) watch();
  return () => {
    for (const signal of signals) process.off(signal, listener);
    witness?.stdin?.end();
    witness = undefined;
  };
}
