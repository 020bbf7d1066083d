/** What belongs to a graph rather than to one thread: its latest inputs. */
import type { Json } from "../protocol/values";
import { hashOf } from "../values/blobs";
import type { Database } from "./database";
import { ownerOf, type OwnedJson } from "./owned-json";

const RECENT_INPUTS = 10;

type InputRow = Record<"graph" | "input", string>;

/** An input owns its values by its column. It is no part of its thread, which may have dropped some of it. */
export class GraphData {
  constructor(
    private readonly database: Database,
    private readonly json: OwnedJson,
  ) {}

  /** Newest first. */
  recentInputs(graph: string): { id: string; read(): Json }[] {
    return this.database
      .prepare<{ input: string }>("SELECT input FROM inputs WHERE graph = ? ORDER BY seq DESC")
      .all(graph)
      .map(({ input }) => ({ id: hashOf(input), read: () => this.json.jsonIn(input) }));
  }

  addInput(graph: string, thread: number, input: Json): void {
    const column = this.json.columnOf(input, (text) => ownerOf([graph, text]));
    this.database.prepare("DELETE FROM inputs WHERE graph = ? AND input = ?").run(graph, column);
    this.database.prepare("INSERT INTO inputs (graph, thread, input) VALUES (?, ?, ?)").run(graph, thread, column);
    const older = `seq IN (SELECT seq FROM inputs WHERE graph = ? ORDER BY seq DESC LIMIT -1 OFFSET ${RECENT_INPUTS})`;
    this.removeInputs(older, graph);
  }

  removeInputsOf(thread: number | undefined): void {
    this.removeInputs("thread = ?", thread);
  }

  ownersOfInputs(thread: number): number[] {
    const rows = this.database.prepare<InputRow>("SELECT graph, input FROM inputs WHERE thread = ?").all(thread);
    return rows.map(({ graph, input }) => ownerOf([graph, input]));
  }

  private removeInputs(condition: string, parameter: string | number | undefined): void {
    const removal = this.database.prepare<InputRow>(`DELETE FROM inputs WHERE ${condition} RETURNING graph, input`);
    for (const { graph, input } of removal.all(parameter)) this.json.release(ownerOf([graph, input]));
  }
}
