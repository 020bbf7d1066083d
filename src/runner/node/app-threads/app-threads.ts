/** Answers the host's requests about an application's own threads. */
import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import { Decoder } from "../values/decode";
import { interruptId, SavedGraphs } from "../instrument/internals/saved";
import type { Libraries } from "../loading/libraries";
import { openListedSaver } from "../loading/listed-saver";
import type { LoadedGraph } from "../loading/load";
import { ThreadReader, tuplesOfRows } from "./read";
import { tryUpdate } from "./try-update";
import { decodeTuple, writeSource } from "./write";

export class Source {
  private readonly graphs: SavedGraphs;
  private reader?: ThreadReader;
  private listed?: BaseCheckpointSaver;

  constructor(
    private readonly loaded: LoadedGraph,
    private readonly libraries: Libraries,
  ) {
    this.graphs = new SavedGraphs(libraries, loaded.graph);
  }

  async list({ limit }: RunnerParams<"listSource">): Promise<RunnerResult<"listSource">> {
    const checkpoints: RunnerResult<"listSource">["checkpoints"] = [];
    for await (const { config, checkpoint } of (await this.saver()).list({ configurable: {} }, { limit })) {
      checkpoints.push({ threadId: String(config.configurable?.thread_id), ts: checkpoint.ts });
    }
    return { checkpoints };
  }

  async read({ threadId, rows, continues }: RunnerParams<"readSource">): Promise<RunnerResult<"readSource">> {
    if (!continues || !this.reader) this.reader = new ThreadReader(this.libraries, this.graphs);
    if (rows) return this.reader.read(this.reader.withOldSends(tuplesOfRows(threadId, rows, this.fileSaver().serde)));
    const tuples: CheckpointTuple[] = [];
    for await (const tuple of (await this.saver()).list({ configurable: { thread_id: threadId } })) tuples.push(tuple);
    return this.reader.read(tuples.sort((a, b) => (a.checkpoint.id < b.checkpoint.id ? -1 : 1)));
  }

  async planTasks({ tuple, blobs }: RunnerParams<"planTasks">): Promise<RunnerResult<"planTasks">> {
    const decoded = decodeTuple(new Decoder(this.libraries, blobs, "copy"), "planned", tuple);
    return { tasks: (await this.graphs.open(this.graphs.graphOf(decoded), decoded)).tasks };
  }

  tryUpdate(params: RunnerParams<"tryUpdate">): Promise<RunnerResult<"tryUpdate">> {
    return tryUpdate(this.libraries, this.graphs, params);
  }

  async interruptId(params: RunnerParams<"interruptId">): Promise<RunnerResult<"interruptId">> {
    return { id: interruptId(this.libraries, await this.loaded.importCore("singletons"), params) };
  }

  async write(params: RunnerParams<"writeSource">): Promise<RunnerResult<"writeSource">> {
    const decoder = new Decoder(this.libraries, params.blobs, "share");
    return writeSource(params.asRows ? this.fileSaver() : await this.saver(), decoder, params);
  }

  /** On LangGraph's server, the one that langgraph.json names takes the place of the graph's own. */
  private async saver(): Promise<BaseCheckpointSaver> {
    const { listedSaver } = this.loaded;
    return listedSaver ? (this.listed ??= await openListedSaver(listedSaver)) : this.ownSaver!;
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
