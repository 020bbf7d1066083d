/** A checkpoints SQLite file as a source. The host reads the rows, as the user's runtime may have no SQLite. */
import { isFile } from "../../project/files";
import { messageOf, UserError } from "../../protocol/errors";
import type { RunnerResult } from "../../protocol/runner/methods";
import { isNoDatabase } from "../../store/errors";
import { SaverFile, type Language } from "../../store/saver-file";
import type { Runner } from "../targets/runner-connection";
import { timeOf } from "./checkpoint-ids";
import { sourceErrors } from "./errors";
import type { Appendix, Source } from "./thread-source";

export class FileSource implements Source {
  private stampAtRead?: string;

  constructor(
    readonly name: string,
    private readonly runner: Runner,
    private readonly language: Language,
  ) {}

  list(): ReturnType<Source["list"]> {
    return this.using("read", async (file) => ({
      threads: file.threads().map(({ newestId, ...thread }) => ({ ...thread, updatedAt: timeOf(newestId) })),
      isPartial: false,
    }));
  }

  read(threadId: string): ReturnType<Source["read"]> {
    return this.using("read", async (file) => {
      this.stampAtRead = file.stamp(threadId);
      const batches: RunnerResult<"readSource">[] = [];
      for (const rows of file.rows(threadId)) {
        batches.push(await this.runner.request("readSource", { threadId, rows, continues: batches.length > 0 }));
      }
      return batches;
    });
  }

  async append(appendix: Appendix): Promise<boolean> {
    const { rows } = await this.runner.request("writeSource", { ...appendix, asRows: true }).catch((error) => {
      throw sourceErrors.unwritable(this.name, messageOf(error));
    });
    return this.using("write", async (file) => {
      if (file.hasFirstTables) throw sourceErrors.firstTables(this.name);
      if (file.stamp(appendix.threadId) !== this.stampAtRead) return false;
      file.commit(appendix.threadId, rows, appendix.taskPaths);
      return true;
    });
  }

  private async using<Result>(mode: "read" | "write", work: (file: SaverFile) => Promise<Result>): Promise<Result> {
    if (!isFile(this.name)) throw sourceErrors.noFile(this.name);
    let file: SaverFile | undefined;
    try {
      file = new SaverFile(this.name, mode);
      const misfit = file.misfit();
      if (misfit) throw sourceErrors.notCheckpoints(this.name, misfit);
      const writer = file.writer();
      if (writer && writer !== this.language) throw sourceErrors.otherLanguage(this.name, writer, this.language);
      return await work(file);
    } catch (error) {
      if (isNoDatabase(error)) throw sourceErrors.notCheckpoints(this.name, "it is no SQLite file");
      if (error instanceof UserError && error.code !== "graph") throw error;
      throw sourceErrors[mode === "read" ? "failed" : "unwritable"](this.name, messageOf(error));
    } finally {
      file?.close();
    }
  }
}
