/** What a process has used so far, from Linux's /proc. */
import { readdirSync, readFileSync } from "node:fs";

/** /proc counts in hundredths of a second, whatever the kernel's own tick. */
const TICK_MS = 10;

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

export function descendantsOf(pid: number): number[] {
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => read(pid, `task/${task}/children`).match(/\d+/g) ?? [])
    .flatMap((child) => [Number(child), ...descendantsOf(Number(child))]);
}

const sumOf = (pids: number[], figure: (pid: number) => number) => pids.reduce((sum, pid) => sum + figure(pid), 0);

/** The sum of the peak resident sizes, in MB. */
export function peakMemory(pids: number[]): number {
  return sumOf(pids, (pid) => Number(/VmHWM:\s*(\d+)/.exec(read(pid, "status"))![1]) / 1000);
}

/** In ms, in user code and in the kernel. */
function processorTime(pids: number[]): number {
  return sumOf(pids, (pid) => {
    const [user, kernel] = read(pid, "stat").split(") ").at(-1)!.split(" ").slice(11, 13);
    return (Number(user) + Number(kernel)) * TICK_MS;
  });
}

/** In MB, to files and pipes. */
function written(pids: number[]): number {
  return sumOf(pids, (pid) => Number(/wchar:\s*(\d+)/.exec(read(pid, "io"))![1]) / 1e6);
}

export interface Use {
  cpu: number;
  memory: number;
  written: number;
}

/** The function that it gives says what the processes have used since. Their peak memory is that of their whole life. */
export function watch(pids: number[]): () => Use {
  const before = { cpu: processorTime(pids), written: written(pids) };
  return () => ({
    cpu: processorTime(pids) - before.cpu,
    memory: peakMemory(pids),
    written: written(pids) - before.written,
  });
}
