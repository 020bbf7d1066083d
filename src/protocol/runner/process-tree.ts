/** Windows has no process groups. There the host and the runner end a process with all that it started by this command. */
import { join } from "node:path";

export function treeKill(pid: number): [program: string, args: string[]] {
  // By its full path, since Windows would look in the project's folder first.
  const program = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  return [program, ["/pid", String(pid), "/t", "/f"]];
}
