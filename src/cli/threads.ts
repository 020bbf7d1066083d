/** `threads`: lists, names, deletes, exports and imports stored threads. It loads no graph. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { bindingOf } from "../project/bindings";
import { isFile, readText } from "../project/files";
import { fileTarget } from "../project/graph-place";
import type { ThreadSummary } from "../protocol/client/views";
import { explained } from "../store/errors";
import { Store, STORE_FILE } from "../store/store";
import { threadErrors } from "../store/threads/errors";
import { deleteThread, renameThread, type ThreadName } from "../store/threads/manage";
import { searchThreads } from "../store/threads/search";
import { exportThread, importThread, readThreadFile } from "../store/threads/transfer";
import { withFolders } from "./launch-options";
import { print, warn } from "./terminal";

interface Options {
  cwd: string;
  storage: string;
  json?: boolean;
  search?: string;
  graph?: string;
  checkGraph?: boolean;
}

export function addThreadCommands(program: Command): void {
  const threads = program.command("threads").description("list, name, delete, export and import stored threads");
  const command = (name: string, description: string): Command =>
    withFolders(threads.command(name)).description(description);
  const onThread = (name: string, description: string): Command =>
    command(name, description)
      .argument("<graph>", "the graph as `threads list` names it, such as src/agent.ts:graph")
      .argument("<id>", "the thread's id");

  command("list", "list the threads, newest first")
    .option("--search <text>", "only those with this text in their id, name or values")
    .option("--json", "print JSON")
    .action(list);
  onThread("rename", "name a thread")
    .argument("<name>", "its name; an empty one clears it")
    .action((graph: string, id: string, name: string, options: Options) =>
      withThread(options, { graph, id }, (store, thread) => renameThread(store, thread, name)),
    );
  onThread("delete", "delete a thread with all its branches, and free its space").action(
    (graph: string, id: string, options: Options) => withThread(options, { graph, id }, deleteThread),
  );
  onThread("export", "write a thread to one file")
    .argument("<file>", "the file to write")
    .action((graph: string, id: string, file: string, options: Options) =>
      withThread(options, { graph, id }, (store, thread) => exportThread(store, thread, resolve(options.cwd), file)),
    );
  command("import", "add the thread in a file that `export` wrote")
    .argument("<file>", "the thread file")
    .option("--graph <graph>", "the graph that it belongs to here (default: the one that the file names)")
    .option("--check-graph", "import nothing if the project lacks the graph that the file names")
    .option("--json", "print the imported thread as JSON")
    .action(importFile);
}

function hasStore({ cwd, storage }: Options): boolean {
  return existsSync(join(resolve(cwd, storage), STORE_FILE));
}

async function withStore<Result>(options: Options, work: (store: Store) => Result | Promise<Result>): Promise<Result> {
  const store = new Store(resolve(options.cwd, options.storage));
  try {
    return await work(store);
  } catch (error) {
    throw explained(error, store.database.file);
  } finally {
    await store.close();
  }
}

async function withThread(
  options: Options,
  thread: ThreadName,
  work: (store: Store, thread: ThreadName) => Promise<void>,
): Promise<void> {
  if (!hasStore(options)) throw threadErrors.unknown(thread.graph, thread.id);
  await withStore(options, (store) => work(store, thread));
}

async function list(options: Options): Promise<void> {
  const { search, json } = options;
  const find = (store: Store): ThreadSummary[] => (search ? searchThreads(store, search) : store.threads());
  const threads = hasStore(options) ? await withStore(options, find) : [];
  if (json) return print(JSON.stringify({ threads }));
  if (threads.length === 0) return print(search ? "No thread has that text." : "No threads are stored here.");
  for (const { graph, id, updatedAt, checkpoints, name, preview } of threads) {
    const cells = [graph, id, updatedAt, `${checkpoints} checkpoints`, name ?? preview];
    print(cells.map((cell) => cell.replace(/\s/g, " ")).join("\t"));
  }
}

async function importFile(file: string, options: Options): Promise<void> {
  const content = readThreadFile(file);
  const graph = options.graph ?? content.graph;
  const isMissing = options.graph === undefined && !mayHaveGraph(resolve(options.cwd), graph);
  if (isMissing && options.checkGraph) {
    if (options.json) print(JSON.stringify({ missingGraph: graph }));
    throw threadErrors.graphMissing(file, graph);
  }
  const thread = await withStore(options, (store) => importThread(store, { ...content, graph }, resolve(options.cwd)));
  const reason = thread.id === content.id ? "" : `, as ${content.id} is taken`;
  print(options.json ? JSON.stringify(thread) : `Imported as thread ${thread.id} of ${graph}${reason}.`);
  if (isMissing) {
    const remedy = "To open the thread, import it again with the project's --cwd, or with its graph's --graph.";
    warn(`This project has no ${graph}. ${remedy}\n`);
  }
}

/** It runs no code, and so errs towards yes. */
function mayHaveGraph(cwd: string, key: string): boolean {
  const place = fileTarget(cwd, key);
  if (!place || !isFile(place.file)) return false;
  const [name = ""] = bindingOf(place.exportName ?? "").name.split(".");
  const text = readText(place.file);
  return name === "default" || text.includes(name) || /\b(export|import) \*/.test(text);
}
