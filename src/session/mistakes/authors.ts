/** Says whose code made a task's mistake, and where. A prebuilt node only runs the user's tools or middleware. */
import type { SourceLocation } from "../../protocol/graph";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { delegateOf } from "../middleware";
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

  /** A deep agent's `task` tool returns all of its sub-agent's state, and leaves it to LangGraph to drop the private keys. */
  isDelegation(live: LiveTask): boolean {
    return this.toolCallsOf(live).some(
      ({ name, input }) => delegateOf(name, this.thread.values.read(input)) !== undefined,
    );
  }

  private inProject(pattern: RegExp): SourceLocation | undefined {
    if (!this.found.has(pattern.source)) this.found.set(pattern.source, lineAmong(this.files(), pattern));
    return this.found.get(pattern.source);
  }

  private toolOf(live: LiveTask): string | undefined {
    const [name, another] = new Set(this.toolCallsOf(live).map((call) => call.name));
    return name === undefined || another !== undefined ? undefined : `The tool ${quoted(name)} in ${nameOf(live)}`;
  }

  private toolCallsOf({ loop, task }: LiveTask): CallRecord[] {
    if (!nodeOf(loop.shape, task.name)?.runsTools) return [];
    return (task.calls ?? [])
      .flatMap((id) => this.thread.calls.get(id) ?? [])
      .filter(({ callKind }) => callKind === "tool");
  }
}
