/** `threads`: lists, names, deletes, keeps, exports and imports stored threads. It loads no graph. */
import { resolve } from "node:path";
import type { Command } from "commander";
import { bindingOf } from "../project/bindings";
import { isFile, readText } from "../project/files";
import { fileTarget } from "../project/graph-place";
import { storeBytes } from "../project/store-size";
import { bytesText } from "../protocol/bytes";
import { KEPT_FOLDER } from "../protocol/client/replay";
import type { ThreadSummary } from "../protocol/client/threads";
import type { Store } from "../store/store";
import { bytesOf, clearDiscarded } from "../store/threads/deletion";
import { threadErrors } from "../store/threads/errors";
import type { ThreadFile } from "../store/threads/file-reader";
import { renameThread, type ThreadName } from "../store/threads/manage";
import { searchThreads } from "../store/threads/search";
import { exportThread, importThread, readThreadFile } from "../store/threads/transfer";
import { deleteChosen, parseAge } from "./delete-threads";
import { withFolders } from "./launch-options";
import { keep } from "./replay";
import { folderOf, hasStore, withStore, type StoreOptions } from "./stores";
import { print, warn } from "./terminal";

interface Options extends StoreOptions {
  sizes?: boolean;
  json?: boolean;
  search?: string;
  graph?: string;
  checkGraph?: boolean;
}

export function addThreadCommands(program: Command): void {
  const threads = program.command("threads").description("list, name, delete, keep, export and import stored threads");
  const command = (name: string, description: string): Command =>
    withFolders(threads.command(name)).description(description);
  const onThread = (name: string, description: string): Command =>
    command(name, description)
      .argument("<graph>", "the graph as `threads list` names it, such as src/agent.ts:graph")
      .argument("<id>", "the thread's id");

  command("list", "list the threads, newest first")
    .option("--search <text>", "only those with this text in their id, name or values")
    .option("--sizes", "add about how much deleting each would free")
    .option("--json", "print JSON")
    .action(list);
  onThread("rename", "name a thread")
    .argument("<name>", "its name; an empty one clears it")
    .action((graph: string, id: string, name: string, options: Options) =>
      withThread(options, { graph, id }, (store, thread) => renameThread(store, thread, name)),
    );
  command("delete", "delete threads with all their branches, and free their space")
    .argument("[graph]", "the graph as `threads list` names it")
    .argument("[ids...]", "the ids of its threads")
    .option("--older-than <age>", "those, of the graph or of all, unchanged for so long: 12h, 30d or 4w", parseAge)
    .option("--listed", "those in the JSON of `threads list --json`, on standard input")
    .option("--dry-run", "only say how many, and how much that would free")
    .option("--yes", "do not ask, with --older-than")
    .option("--json", "print JSON")
    .action(deleteChosen);
  onThread("export", "write a thread to one file").argument("<file>", "the file to write").action(exportFile);
  onThread("keep", "write a thread to a file in the project, as a regression test for `replay`")
    .argument("[file]", `the file to write (default: one in ${KEPT_FOLDER})`)
    .option("--json", "print JSON")
    .action(keep);
  command("import", "add the thread in a file that `export` wrote")
    .argument("<file>", "the thread file")
    .option("--graph <graph>", "the graph that it belongs to here (default: the one that the file names)")
    .option("--check-graph", "import nothing if the project lacks the graph that the file names")
    .option("--json", "print the imported thread as JSON")
    .action(importFile);
}

async function withThread(
  options: Options,
  thread: ThreadName,
  work: (store: Store, thread: ThreadName) => Promise<void>,
): Promise<void> {
  if (!hasStore(options)) throw threadErrors.unknown(thread.graph, thread.id);
  await withStore(options, (store) => work(store, thread));
}

type Listed = ThreadSummary & { bytes?: number };

async function listed(store: Store, { search, sizes }: Options): Promise<Listed[]> {
  // A store that cannot be written just now is listed all the same.
  await clearDiscarded(store).catch(() => undefined);
  const threads = search ? searchThreads(store, search) : store.threads();
  return sizes ? threads.map((thread) => ({ ...thread, bytes: bytesOf(store, [thread]) })) : threads;
}

async function list(options: Options): Promise<void> {
  const threads = hasStore(options) ? await withStore(options, (store) => listed(store, options)) : [];
  const total = storeBytes(folderOf(options));
  if (options.json) return print(JSON.stringify({ threads, ...(total > 0 && { bytes: total }) }));
  if (threads.length === 0) return print(options.search ? "No thread has that text." : "No threads are stored here.");
  for (const { graph, id, updatedAt, checkpoints, name, preview, bytes } of threads) {
    const size = bytes === undefined ? [] : [bytesText(bytes)];
    const cells = [graph, id, updatedAt, `${checkpoints} checkpoints`, ...size, name ?? preview];
    print(cells.map((cell) => cell.replace(/\s/g, " ")).join("\t"));
  }
  // A script that reads the rows gets nothing else.
  warn(`The store takes ${bytesText(total)}.\n`);
}

async function exportFile(graph: string, id: string, file: string, options: Options): Promise<void> {
  // So that Ctrl+C leaves no draft of the file.
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  await withThread(options, { graph, id }, (store, thread) =>
    exportThread(store, thread, resolve(options.cwd), file, stop.signal),
  );
}

async function importFile(file: string, options: Options): Promise<void> {
  const content = readThreadFile(file);
  await importContent(file, content, options).finally(() => content.blobs.close());
}

async function importContent(file: string, content: ThreadFile, options: Options): Promise<void> {
  const graph = options.graph || content.graph;
  const isMissing = !options.graph && !mayHaveGraph(resolve(options.cwd), graph);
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
