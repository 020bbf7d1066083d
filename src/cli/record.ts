/** `record`: runs a command as if it stood alone, and stores the graph calls in it. */
import { constants, getPriority, setPriority } from "node:os";
import { resolve } from "node:path";
import { errors } from "../project/errors";
import { absolute, isFolder } from "../project/files";
import { DEFAULT_STORAGE } from "../protocol/names";
import { Recording } from "../session/application/recording";
import { ProtocolLog } from "../session/protocol-log";
import { withFlags } from "./flag-wording";
import { passSignalsOn } from "./signals";
import { warn } from "./terminal";

interface RecordOptions {
  cwd: string;
  storage: string;
  trace?: string;
}

export async function record(words: string[], options: RecordOptions): Promise<void> {
  const cwd = absolute(process.cwd(), options.cwd);
  if (!isFolder(cwd)) throw errors.noFolder(cwd);
  const log = new ProtocolLog();
  log.open(options.trace ?? false);
  const recording = new Recording({ words, cwd, env: process.env }, resolve(cwd, options.storage), log);
  const { application } = recording;
  await application.start();
  // The application comes first. Its steps wait in its memory meanwhile.
  if (getPriority() < constants.priority.PRIORITY_BELOW_NORMAL) setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  const stopPassing = passSignalsOn((signal) => application.signal(signal));
  const { code, signal } = await application
    .exited()
    .finally(stopPassing)
    .finally(() => recording.close());

  const { tally } = application;
  const flags = [options.cwd !== "." && "--cwd", options.storage !== DEFAULT_STORAGE && "--storage"].filter(Boolean);
  const next = `See the newest with: langgraph-debugger show${flags.length > 0 ? `, with the same ${flags.join(" and ")}` : ""}`;
  const lines = [...tally.lines(), ...[...tally.troubles].map(withFlags), ...(tally.hasThreads ? [next] : [])];
  warn(`langgraph-debugger: ${lines.join("\n")}\n`);
  process.exitCode = code;
  if (signal) process.once("exit", () => process.kill(process.pid, signal));
}
