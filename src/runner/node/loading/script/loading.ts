/** One load, as all of its files share it: what was left out, and how it ends. */
import type { LeftOut, SourceLocation } from "../../../../protocol/graph";
import { errors } from "../errors";
import { describeError } from "../locations";
import type { Format } from "../transpiler";
import { type Attempt, type GuardedLoad, type Watcher, watchers } from "./guards";
import { neededExports } from "./importers";
import type { LeftOutCall } from "./sample";

export interface Request {
  entry: string;
  format: Format;
  exportName?: string;
  allowCalls?: boolean;
}

export function deferred<Value = void>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve!: (value: Value) => void;
  return { promise: new Promise((settle) => (resolve = settle)), resolve: (value) => resolve(value) };
}

const bySource = (a: SourceLocation, b: SourceLocation): number => a.line - b.line || (a.column ?? 0) - (b.column ?? 0);

export class Loading implements GuardedLoad {
  /** `running` begins with the first run of the graph. */
  phase: "loading" | "failed" | "loaded" | "running" = "loading";
  readonly calls: LeftOutCall[] = [];
  readonly madeCalls: SourceLocation[] = [];
  /** Of each module that has left something out: whether an export lacks its value, or part of it. */
  readonly incomplete = new Map<string, (name: string) => boolean>();
  /** The statements that await something, each of which may wait for one that is given up later. */
  readonly waiting = new Set<{ review(): void }>();
  /** A statement has started something that may outlast the load. */
  goesOn = false;
  private isOwnGraph?: (graph: unknown) => boolean;
  private readonly omissions = new Map<string, LeftOut[]>();
  private readonly failure = deferred<{ error: unknown }>();
  private needed?: Map<string, Set<string>>;

  constructor(readonly request: Request) {}

  get outside(): Watcher | undefined {
    const allows = (attempt: Attempt): boolean =>
      (attempt !== "graph" && attempt !== "model") ||
      this.allowsNeededCall(describeError(new Error()).source ?? { path: this.request.entry, line: 1 });
    return this.phase === "loading" ? { isGivenUp: false, allows } : undefined;
  }

  get leftOut(): LeftOut[] {
    return [...this.omissions.values()].flatMap((list) => list.toSorted((a, b) => bySource(a.source, b.source)));
  }

  leaveOut(omission: LeftOut): void {
    const { path } = omission.source;
    const list = this.omissions.get(path) ?? [];
    if (!list.some(({ source }) => bySource(source, omission.source) === 0))
      this.omissions.set(path, [...list, omission]);
  }

  /** If not, the load fails. `name` is what the graph needs of the statement. */
  allowsNeededCall(source: SourceLocation, name?: string): boolean {
    if (!this.request.allowCalls) return (this.endsWith(errors.needsCall(source, name)), false);
    if (!this.madeCalls.some(({ path, line }) => path === source.path && line === source.line))
      this.madeCalls.push(source);
    return true;
  }

  isDebugged(graph: unknown): boolean {
    return this.isOwnGraph?.(graph) ?? false;
  }

  beginRuns(isOwnGraph: (graph: unknown) => boolean): void {
    this.phase = "running";
    this.isOwnGraph = isOwnGraph;
    // It costs a little at each promise.
    if (this.omissions.size === 0 && !this.goesOn) watchers.disable();
  }

  neededExportsOf(file: string): string[] {
    const { entry, exportName, format } = this.request;
    this.needed ??= neededExports(entry, exportName, format);
    return [...(this.needed.get(file) ?? [])];
  }

  /** For a failure that the user's code must not see, or that would never reach the import. */
  endsWith(error: unknown): boolean {
    if (this.phase !== "loading") return false;
    this.phase = "failed";
    this.failure.resolve({ error });
    return true;
  }

  /** The load ends with `work`, or with a failure before that. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    work.catch((error: unknown) => this.endsWith(error));
    const first = await Promise.race([this.failure.promise, work.then((result) => ({ result }))]);
    if ("error" in first) throw first.error;
    this.phase = "loaded";
    return first.result;
  }
}
