/** `mcp`: serves a coding agent until its client closes the stream. */
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { version } from "../../package.json";
import type * as Wire from "../mcp/wire";
import { errors } from "../project/errors";
import { isFolder } from "../project/files";
import { UserError } from "../protocol/errors";
import { processLink } from "../session/targets/runner-process";
import { withFlags } from "./flag-wording";
import { launchOf, type LoadOptions } from "./launch-options";
import type { StoreOptions } from "./stores";

interface McpOptions extends Omit<LoadOptions, "cwd">, StoreOptions {
  wait: number;
  workspace?: boolean;
  editorsPython?: string;
}

/** A timer takes no more. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

export async function mcp(options: McpOptions): Promise<void> {
  const { storage, wait, workspace = false, editorsPython } = options;
  const cwd = resolve(options.cwd);
  const envFile = options.envFile && resolve(cwd, options.envFile);
  const runtime = options.runtime && /[/\\]/.test(options.runtime) ? resolve(cwd, options.runtime) : options.runtime;
  if (!isFolder(cwd)) throw errors.noFolder(cwd);
  if (!(wait >= 0)) throw new UserError("bad-flag", "--wait must be a number of seconds, such as 50.");
  // Neither is evaluated for another command.
  const { ToolServer } = await import("../mcp/server");
  const { serve } = createRequire(__filename)("./mcp.js") as typeof Wire;
  const server = new ToolServer({
    cwd,
    storage,
    envFile,
    isWorkspace: workspace,
    waitMs: Math.min(wait * 1000, LONGEST_WAIT_MS),
    link: processLink,
    launchOf: (graph, folder) =>
      launchOf(graph, { ...options, cwd: folder, envFile, runtime }, { storage, __editorsPython: editorsPython }),
    reword: withFlags,
  });
  serve(server, version);
  const end = (): void => void server.close().finally(() => process.exit(0));
  for (const event of ["end", "close"]) process.stdin.once(event, end);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, end);
}
