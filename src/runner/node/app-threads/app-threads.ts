/** Answers the host's requests about an application's own threads. */
import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import { Decoder } from "../values/decode";
import { interruptId, SavedGraphs } from "../instrument/internals/saved";
import type { Libraries } from "../loading/libraries";
import type { LoadedGraph } from "../loading/load";
import { ThreadReader, tuplesOfRows } from "./read";
import { decodeTuple, writeSource } from "./write";

export class Source {
  private readonly graphs: SavedGraphs;
  private reader?: ThreadReader;

  constructor(
    private readonly loaded: LoadedGraph,
    private readonly libraries: Libraries,
  ) {
    this.graphs = new SavedGraphs(libraries, loaded.graph);
  }

  async list({ limit }: RunnerParams<"listSource">): Promise<RunnerResult<"listSource">> {
    const checkpoints: RunnerResult<"listSource">["checkpoints"] = [];
    for await (const { config, checkpoint } of this.ownSaver!.list({ configurable: {} }, { limit })) {
      checkpoints.push({ threadId: String(config.configurable?.thread_id), ts: checkpoint.ts });
    }
    return { checkpoints };
  }

  async read({ threadId, rows, continues }: RunnerParams<"readSource">): Promise<RunnerResult<"readSource">> {
    if (!continues || !this.reader) this.reader = new ThreadReader(this.libraries, this.graphs);
    if (rows) return this.reader.read(tuplesOfRows(threadId, rows, this.fileSaver().serde));
    const tuples: CheckpointTuple[] = [];
    for await (const tuple of this.ownSaver!.list({ configurable: { thread_id: threadId } })) tuples.push(tuple);
    return this.reader.read(tuples.sort((a, b) => (a.checkpoint.id < b.checkpoint.id ? -1 : 1)));
  }

  async planTasks({ tuple, blobs }: RunnerParams<"planTasks">): Promise<RunnerResult<"planTasks">> {
    const decoded = decodeTuple(new Decoder(this.libraries, blobs, "copy"), "planned", tuple);
    return { tasks: (await this.graphs.open(this.graphs.graphOf(decoded), decoded)).tasks };
  }

  async interruptId(params: RunnerParams<"interruptId">): Promise<RunnerResult<"interruptId">> {
    return { id: interruptId(this.libraries, await this.loaded.importCore("singletons"), params) };
  }

  write(params: RunnerParams<"writeSource">): Promise<RunnerResult<"writeSource">> {
    const decoder = new Decoder(this.libraries, params.blobs, "share");
    return writeSource(params.asRows ? this.fileSaver() : this.ownSaver!, decoder, params);
  }

  private get ownSaver(): BaseCheckpointSaver | undefined {
    const { checkpointer } = this.loaded.graph;
    return typeof checkpointer === "object" ? checkpointer : undefined;
  }

  /** It counts versions as `SqliteSaver` does, and has the application's serialiser if the graph shows one. */
  private fileSaver(): BaseCheckpointSaver {
    return new this.libraries.langgraph.MemorySaver(this.ownSaver?.serde);
  }
}
