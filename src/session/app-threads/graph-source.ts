/** The graph's own checkpointer as a source. The runner reads and writes through the saver's public methods. */
import type { SourceThread } from "../../protocol/client/app-threads";
import { messageOf } from "../../protocol/errors";
import { GRAPH_SOURCE } from "../../protocol/names";
import type { Runner } from "../targets/runner-connection";
import { sourceErrors } from "./errors";
import type { Appendix, Source } from "./thread-source";

/** A saver cannot list threads, only whole checkpoints, and a production database has millions. */
const CHECKPOINTS_LISTED = 2000;

export class GraphSource implements Source {
  readonly name = GRAPH_SOURCE;

  constructor(private readonly runner: Runner) {}

  async list(): ReturnType<Source["list"]> {
    const { checkpoints } = await this.runner.request("listSource", { limit: CHECKPOINTS_LISTED }).catch((error) => {
      throw sourceErrors.unlisted(messageOf(error));
    });
    const threads = new Map<string, SourceThread & { checkpoints: number }>();
    for (const { threadId: id, ts } of checkpoints.toSorted((a, b) => Date.parse(b.ts) - Date.parse(a.ts))) {
      if (!threads.has(id)) threads.set(id, { id, updatedAt: ts, checkpoints: 0 });
      threads.get(id)!.checkpoints++;
    }
    return { threads: [...threads.values()], isPartial: checkpoints.length >= CHECKPOINTS_LISTED };
  }

  async read(threadId: string): ReturnType<Source["read"]> {
    try {
      return [await this.runner.request("readSource", { threadId })];
    } catch (error) {
      throw sourceErrors.failed(this.name, messageOf(error));
    }
  }

  async append(appendix: Appendix): Promise<boolean> {
    try {
      return !(await this.runner.request("writeSource", { ...appendix, asRows: false })).hasMovedOn;
    } catch (error) {
      throw sourceErrors.unwritable(this.name, messageOf(error));
    }
  }
}
