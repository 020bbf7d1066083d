/** The files that a runner has read, and which of them differ on disk by now. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { stampOf, statsOf } from "../../project/files";
import type { FilesNews } from "../../protocol/runner/host-methods";
import { hashOf } from "../../values/blobs";

/** Of a larger file, any save counts as a change. */
const LARGEST_COMPARED = 4_000_000;

interface Loaded {
  /** Neither, for a file that had changed again before the host could look at it. */
  stamp?: string;
  digest?: string;
}

export class LoadedFiles {
  private readonly files = new Map<string, Loaded>();
  private readonly written = new Set<string>();

  /** A notebook counts by its code, since running or saving it changes the rest of the file. */
  constructor(private readonly notebook?: { path: string; cells: string[] }) {}

  get paths(): string[] {
    return [...(this.notebook ? [this.notebook.path] : []), ...this.files.keys()];
  }

  /** The graph's own process has changed it. That process may know it by its real path. */
  isWritten(path: string): boolean {
    return this.written.has(path) || (existsSync(path) && this.written.has(realpathSync(path)));
  }

  add({ read, written }: FilesNews): void {
    for (const path of written) {
      this.written.add(path);
      this.files.delete(path);
    }
    for (const { path, stamp } of read) {
      if (this.files.has(path) || this.written.has(path) || path === this.notebook?.path) continue;
      const digest = digestOf(path);
      const stats = statsOf(path);
      this.files.set(
        path,
        stats && `${stats.mtimeNs}:${stats.size}` === stamp ? { stamp: stampOf(stats), digest } : {},
      );
    }
  }

  /** A file that was saved with the text that it had is no change. `cells` are the notebook's as they are now. */
  changed(cells?: string[]): string[] {
    return this.paths.filter((path) => {
      if (path === this.notebook?.path) return !isDeepStrictEqual(cells, this.notebook.cells);
      const loaded = this.files.get(path)!;
      const stats = statsOf(path);
      if (stats && stampOf(stats) === loaded.stamp) return false;
      if (!stats || loaded.digest === undefined || digestOf(path) !== loaded.digest) return true;
      loaded.stamp = stampOf(stats);
      return false;
    });
  }

  /** The same for the same files, wherever the project lies. */
  fingerprint(cwd: string): string {
    const lines = this.paths.map((path) => {
      const code = path === this.notebook?.path ? JSON.stringify(this.notebook.cells) : this.files.get(path)!.digest;
      return `${relative(cwd, path).replaceAll(sep, "/")} ${code}`;
    });
    return hashOf(lines.sort().join("\n"));
  }
}

function digestOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_COMPARED) return undefined;
    return createHash("sha256").update(readFileSync(path)).digest("base64url");
  } catch {
    return undefined;
  }
}
