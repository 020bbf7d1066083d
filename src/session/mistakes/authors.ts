/** Says whose code made a task's mistake, and where. A prebuilt node only runs the user's tools or middleware. */
import type { SourceLocation } from "../../protocol/graph";
import type { Thread } from "../../store/thread";
import type { LiveTask } from "../run/loop";
import { nodeOf } from "../shapes";
import { additionOf, lineAmong, lineIn } from "./lines";
import { nameOf, quoted } from "./wording";

export interface Author {
  live: LiveTask;
  isPrebuilt: boolean;
  /** As a sentence begins with it. */
  name: string;
  /** `telling` is rare enough to be looked for in the whole project. The `others` are tried within the node. */
  lineOf(telling: RegExp, ...others: RegExp[]): SourceLocation | undefined;
}

export class Authors {
  private readonly found = new Map<string, SourceLocation | undefined>();

  constructor(
    private readonly thread: Thread,
    private readonly files: () => string[],
  ) {}

  of(live: LiveTask, isPrebuilt = false): Author {
    return {
      live,
      isPrebuilt,
      name: this.toolOf(live) ?? nameOf(live),
      lineOf: (telling, ...others) => (isPrebuilt && this.inProject(telling)) || lineIn(live, telling, ...others),
    };
  }

  /** For a node that has no function of the user's. */
  addedAt(node: string): SourceLocation | undefined {
    return this.inProject(additionOf(node));
  }

  private inProject(pattern: RegExp): SourceLocation | undefined {
    if (!this.found.has(pattern.source)) this.found.set(pattern.source, lineAmong(this.files(), pattern));
    return this.found.get(pattern.source);
  }

  private toolOf(live: LiveTask): string | undefined {
    if (!nodeOf(live.loop.shape, live.task.name)?.runsTools) return undefined;
    const calls = (live.task.calls ?? []).flatMap((id) => this.thread.calls.get(id) ?? []);
    const [name, another] = new Set(calls.filter(({ callKind }) => callKind === "tool").map((call) => call.name));
    return name === undefined || another !== undefined ? undefined : `The tool ${quoted(name)} in ${nameOf(live)}`;
  }
}
