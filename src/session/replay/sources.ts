/** Where a replay's threads come from: the store, kept files and exported ones. It owns the scratch store that they run in. */
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { isFile, isFolder } from "../../project/files";
import type { Launch } from "../../protocol/client/launch";
import { KEPT_SUFFIX, type ReplayResult } from "../../protocol/client/replay";
import { threadTitle, type ThreadSummary } from "../../protocol/client/threads";
import { counted } from "../../protocol/counted";
import { STORE_FILE } from "../../protocol/names";
import { Store } from "../../store/store";
import { Thread } from "../../store/thread";
import { importThread, readThreadFile } from "../../store/threads/transfer";
import { identityNamed } from "../application/graph-key";
import { hidingOfValues } from "../credentials/for-readers";
import { chosenThread } from "../digest/choice";
import { replayErrors } from "./errors";
import { portableFor } from "./keep";
import { formatOf, readKept } from "./kept-file";
import type { Portable } from "./portable";
import type { Replayer } from "./replayer";
import { Transcriber } from "./transcribe";
import type { Transcript } from "./transcript";

export interface Source {
  transcript: Transcript;
  portable: Portable;
  result: Pick<ReplayResult, "id" | "file" | "name">;
  /** Of a kept file. */
  path?: string;
  /** Of any other thread: takes the credentials that its state has out of a text. */
  hide?: (text: string) => string;
}

const SCRATCH_GRAPH = "replay";

export class Sources {
  private stored?: Store;
  private listed?: ThreadSummary[];
  private scratch?: Store;
  private scratchThreads = 0;
  /** As the store has it. */
  private graph: string;

  constructor(
    private readonly launch: Launch,
    readonly cwd: string,
  ) {
    this.graph = launch.graph;
  }

  get store(): Store {
    return (this.stored ??= new Store(this.folder));
  }

  /** Oldest first. */
  async allStored(replayer: Replayer): Promise<string[]> {
    const threads = this.storedThreads;
    const [key, ...others] = [...new Set(threads.map(({ graph }) => graph))].filter((graph) => this.isOfGraph(graph));
    // Only the load can tell which of a file's graphs is meant, or that it is the graph which is at fault.
    if (key === undefined || others.length > 0) await replayer.prepare();
    this.graph = replayer.target.isLoaded ? replayer.target.identity.key : key!;
    const ids = threads.filter(({ graph }) => graph === this.graph).map(({ id }) => id);
    if (ids.length === 0) throw replayErrors.noThreads(this.graph);
    return ids.reverse();
  }

  /** A folder stands for the kept files in it. */
  expanded(names: string[], tell: (text: string) => void): string[] {
    return names.flatMap((name) => {
      const path = this.pathOf(name);
      if (!path || !isFolder(path) || this.isStoredId(name)) return name;
      const files = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((file) =>
        file.endsWith(KEPT_SUFFIX),
      );
      const own = files
        .sort()
        .map((file) => join(name, file))
        .filter((file) => this.mayBeOfGraph(file));
      if (own.length === 0) throw replayErrors.emptyFolder(name, this.graph);
      if (own.length < files.length)
        tell(`Left out of ${name}: ${counted(files.length - own.length, "thread")} of other graphs.`);
      return own;
    });
  }

  isKept(name: string): boolean {
    const path = this.pathOf(name);
    return path !== undefined && isFile(path) && formatOf(path) !== "exported";
  }

  /** For one that cannot be read. */
  namesOf(name: string): Source["result"] {
    return this.isFileName(name) ? { id: basename(name, KEPT_SUFFIX), file: name } : { id: name };
  }

  async open(name: string): Promise<Source> {
    if (!this.isFileName(name)) {
      if (this.storedThreads.length === 0) throw replayErrors.noThreads(this.graph);
      const { graph, cwd, store } = this;
      const isExact = this.storedThreads.some((thread) => thread.graph === graph && thread.id === name);
      return this.sourceOf(isExact ? new Thread(store, graph, name) : chosenThread(store, cwd, { id: name, graph }));
    }
    const path = this.pathOf(name);
    if (!path) throw replayErrors.noFile(name);
    if (!this.isKept(name)) return this.exported(path, name);
    const transcript = readKept(path, name);
    const result = { id: transcript.threadId, file: name, name: transcript.name };
    return { transcript, portable: portableFor(this.launch, true), result, path };
  }

  scratchThread(): Thread {
    return new Thread(this.scratchStore(), SCRATCH_GRAPH, String(++this.scratchThreads));
  }

  async close(): Promise<void> {
    await Promise.all([this.stored?.close(), this.scratch?.close()]);
    if (this.scratch) rmSync(this.scratch.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private get folder(): string {
    return resolve(this.cwd, this.launch.storage);
  }

  private get storedThreads(): ThreadSummary[] {
    return (this.listed ??= existsSync(join(this.folder, STORE_FILE)) ? this.store.threads() : []);
  }

  private isStoredId(name: string): boolean {
    return this.storedThreads.some(({ id }) => id === name);
  }

  private isFileName(name: string): boolean {
    return !this.isStoredId(name) && (/\.json$|[/\\]/.test(name) || isFile(this.pathOf(name) ?? ""));
  }

  /** From where the command runs, or else from the project's folder. */
  private pathOf(name: string): string | undefined {
    return [resolve(name), resolve(this.cwd, name)].find((path) => existsSync(path));
  }

  /** A file may have been named without its export. */
  private isOfGraph(graph: string): boolean {
    const { key } = identityNamed(this.cwd, this.graph);
    return key.endsWith(":") ? graph.startsWith(key) : graph === key;
  }

  /** A damaged one is to be reported, and one whose graph's file is gone may be of this graph under its old name. */
  private mayBeOfGraph(name: string): boolean {
    try {
      const { graph } = readKept(this.pathOf(name)!, name);
      return this.isOfGraph(graph) || !isFile(identityNamed(this.cwd, graph).file);
    } catch {
      return true;
    }
  }

  private sourceOf(thread: Thread, id = thread.id): Source {
    const portable = portableFor(this.launch, false);
    const transcript = { ...new Transcriber(thread, portable).whole(), threadId: id };
    const hide = hidingOfValues(thread);
    return { transcript, portable, hide, result: { id, name: hide(portable.text(threadTitle(thread))) } };
  }

  private async exported(path: string, name: string): Promise<Source> {
    const content = readThreadFile(path);
    const store = this.scratchStore();
    const { graph, id } = await importThread(store, content, this.cwd).finally(() => content.blobs.close());
    const source = this.sourceOf(new Thread(store, graph, id), content.id);
    return { ...source, result: { ...source.result, file: name } };
  }

  private scratchStore(): Store {
    if (!this.scratch) {
      this.scratch = new Store(mkdtempSync(join(tmpdir(), "langgraph-replay-")));
      this.scratch.database.pragma("synchronous = OFF");
    }
    return this.scratch;
  }
}
