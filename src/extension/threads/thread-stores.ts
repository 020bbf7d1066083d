/** Reads and changes stored threads through the command line, which needs no debug session and runs no user code. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import { absolute } from "../../project/files";
import type { Deletion } from "../../protocol/client/deletion";
import type { ThreadSummary } from "../../protocol/client/threads";
import { AS_NODE } from "../debug/adapter-relay";
import { errors } from "../errors";

/** A project folder, and the folder in which its threads are stored. Both are absolute. */
export interface Store {
  cwd: string;
  storage: string;
}

export interface ThreadAddress {
  store: Store;
  /** The graph's key in the store. */
  graph: string;
  id: string;
}

interface MissingGraph {
  missingGraph: string;
}

const REFUSED = 2;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export function storeAt(cwd: string, storage: string): Store {
  return { cwd: absolute(cwd, "."), storage: absolute(cwd, storage) };
}

export class ThreadStores {
  constructor(private readonly cli: string) {}

  async list(store: Store, search?: string): Promise<ThreadSummary[]> {
    if (!existsSync(store.storage)) return [];
    const output = await this.run(store, ["list", "--json", ...(search ? [`--search=${search}`] : [])]);
    return (JSON.parse(output) as { threads: ThreadSummary[] }).threads;
  }

  async rename({ store, graph, id }: ThreadAddress, name: string): Promise<void> {
    await this.run(store, ["rename"], [graph, id, name]);
  }

  /** They may be of several stores. */
  async delete(threads: ThreadAddress[], { dryRun = false } = {}): Promise<Deletion> {
    const all: Deletion = { threads: [], bytes: 0, inUse: [] };
    for (const store of new Map(threads.map(({ store }) => [store.storage, store])).values()) {
      const own = threads.filter((thread) => thread.store.storage === store.storage);
      // A command line is too short for thousands of ids.
      const listing = JSON.stringify({ threads: own.map(({ graph, id }) => ({ graph, id })) });
      const command = ["delete", "--listed", "--json", ...(dryRun ? ["--dry-run"] : [])];
      const part = JSON.parse(await this.run(store, command, [], listing)) as Deletion;
      all.threads = all.threads.concat(part.threads);
      all.inUse.push(...part.inUse);
      all.bytes += part.bytes;
    }
    return all;
  }

  async export({ store, graph, id }: ThreadAddress, file: string): Promise<void> {
    await this.run(store, ["export"], [graph, id, file]);
  }

  /** As a regression test. Gives the file. */
  async keep({ store, graph, id }: ThreadAddress): Promise<string> {
    const { file } = JSON.parse(await this.run(store, ["keep", "--json"], [graph, id])) as { file: string };
    return absolute(store.cwd, file);
  }

  /** Without `graph`, for the one that the file names, if the project has that. */
  async import(store: Store, file: string, graph?: string): Promise<(ThreadAddress & ThreadSummary) | MissingGraph> {
    const output = await this.run(store, ["import", "--json", graph ? `--graph=${graph}` : "--check-graph"], [file]);
    const outcome = JSON.parse(output) as ThreadSummary | MissingGraph;
    return "missingGraph" in outcome ? outcome : { ...outcome, store };
  }

  digest({ store, graph, id }: ThreadAddress): Promise<string> {
    return this.command(store, ["show", `--graph=${graph}`], [id]);
  }

  private run(store: Store, command: string[], operands?: string[], input?: string): Promise<string> {
    return this.command(store, ["threads", ...command], operands, input);
  }

  /** After `--`, a name that starts with a dash is no option. */
  private async command(
    { cwd, storage }: Store,
    command: string[],
    operands: string[] = [],
    input = "",
  ): Promise<string> {
    const args = [this.cli, ...command, `--cwd=${cwd}`, `--storage=${storage}`, "--", ...operands];
    const options = { env: { ...process.env, ...AS_NODE }, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    try {
      const running = promisify(execFile)(process.execPath, args, options);
      // If it ends before it has read this, its own failure says why.
      running.child.stdin?.on("error", () => {}).end(input);
      return (await running).stdout;
    } catch (error) {
      const { stdout, stderr, message, code } = error as Error & { stdout?: string; stderr?: string; code?: unknown };
      // A refusal that a client can act on is also told as JSON.
      if (code === REFUSED && stdout) return stdout;
      throw errors.threadsCommand(stderr?.trim() || message);
    }
  }
}
