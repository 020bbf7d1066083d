/** Carries out the command line. It is built as dist/host.js, which start.ts loads. */
import { CommanderError } from "commander";
import { inFlags } from "./flag-wording";
import { program } from "./program";
import { warn } from "./terminal";

const COULD_NOT_START = 2;

// Node 22 would warn at each start that its SQLite is experimental.
process.removeAllListeners("warning");
// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", () => {});

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) warn(`${inFlags(error)}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_START;
});
