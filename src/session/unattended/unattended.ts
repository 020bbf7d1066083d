/** A session that nobody steps through. The command line and the coding agents' server run their turns in one. */
import { distinctFindings, mistakeOf, type Finding } from "../../protocol/client/findings";
import type { Launch } from "../../protocol/client/launch";
import { plainJson } from "../../protocol/typed-json";
import type { Json, JsonObject } from "../../protocol/values";
import { Debugger } from "../debugger";
import { sessionErrors } from "../errors";
import { told, type Emit } from "../events";
import { perform, type OperationInput } from "../operations";
import type { Link } from "../targets/link";

/** With their numbers as typed. */
export interface TypedSettings {
  context?: JsonObject;
  configurable?: JsonObject;
}

type Move = "continue" | "next" | "langgraph/send" | "langgraph/resume" | "langgraph/resumeAll" | "langgraph/askAgain";

export class Unattended {
  readonly session: Debugger;
  private readonly mistakes = new Set<string>();
  private onStop?: () => void;
  private isClosed = false;

  constructor(
    link: Link,
    private readonly listener: Emit,
  ) {
    this.session = new Debugger(link, (event) => {
      listener(event);
      if (event.name === "finding") this.mistakes.add(mistakeOf(event.body));
      if (event.name === "stopped") this.onStop?.();
    });
  }

  /** A graph's factory gets the launch's settings. */
  async open(launch: Launch, { context, configurable }: TypedSettings = {}): Promise<void> {
    const settings = plainJson({ context, configurable } as Record<string, JsonObject>);
    await perform(this.session, "launch", { ...launch, ...settings });
    await perform(this.session, "configurationDone", {});
    await this.session.inTurn(() => {});
  }

  /** One turn, to its first stop. */
  async runTurn(launch: Launch, input: Json, settings: TypedSettings): Promise<void> {
    await this.open(launch, settings);
    await this.go("langgraph/send", { input, ...settings });
  }

  /** Resolves when the thread stands still again. */
  async go<Name extends Move>(name: Name, args: OperationInput<Name>): Promise<void> {
    const { session } = this;
    await perform(session, name, args);
    while (!this.isClosed && !session.focus.stop) await new Promise<void>((resolve) => (this.onStop = resolve));
    if (this.isClosed) throw sessionErrors.closed();
    // A command's events come after its answer.
    await session.inTurn(() => {});
  }

  tell(text: string): void {
    this.listener(told(text));
  }

  /** Those of its own runs. The thread has those of earlier ones too. */
  async findings(): Promise<Finding[]> {
    const { findings } = await perform(this.session, "langgraph/findings", {});
    return distinctFindings(findings.toReversed())
      .filter((finding) => this.mistakes.has(mistakeOf(finding)))
      .reverse();
  }

  /** It ends a run or a load, and leaves no process and no lock. */
  close(): Promise<void> {
    this.isClosed = true;
    this.onStop?.();
    return this.session.close();
  }
}
