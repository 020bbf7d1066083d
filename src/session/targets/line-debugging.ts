/** Decides when the runner needs a line debugger, asks the client to attach one, and holds steps until it has. */
import { messageOf } from "../../protocol/errors";
import type { LineDebugger } from "../../protocol/client/line-debugging";
import type { RequestArguments } from "../../protocol/client/requests";
import type { RunnerProcess } from "./runner-process";
import type { Session } from "../session";

interface Attachment {
  id: number;
  runner: RunnerProcess;
  state: "attaching" | "attached" | "detached";
  /** Resolves when it is no longer attaching. */
  settled: Promise<void>;
  settle(): void;
}

/** A client that never answers must not hold the run for ever. */
const ATTACH_TIMEOUT_MS = 60_000;

export class LineDebugging {
  private attachment?: Attachment;

  constructor(private readonly session: Session) {}

  get isWanted(): boolean {
    return this.attachment !== undefined || this.chosen()?.hasBreakpoints === true;
  }

  /** Resolves once the step may start, with whether a line debugger may stop inside it. */
  async prepare(runner: RunnerProcess, isSteppingIn: boolean): Promise<boolean> {
    const chosen = this.chosen();
    const state = this.attachment?.runner === runner ? this.attachment.state : undefined;
    // One that has failed is tried again only when the user asks for it, and not at every step.
    const isDue = state === undefined ? chosen?.hasBreakpoints || isSteppingIn : state === "detached" && isSteppingIn;
    if (chosen && isDue) this.attach(runner, chosen);
    const { attachment } = this;
    if (attachment?.runner !== runner) return false;
    await attachment.settled;
    return attachment.state === "attached";
  }

  /** Attaches while the user is still looking, so that line breakpoints show as bound and no step waits. */
  anticipate(): void {
    const runner = this.session.graph.liveRunner;
    if (runner) void this.prepare(runner, false);
  }

  update({ attachId, state }: RequestArguments<"langgraph/lineSession">): void {
    const { attachment, session } = this;
    if (attachment?.id !== attachId) return;
    if (state === "attached" || state === "detached") {
      attachment.state = state;
      return attachment.settle();
    }
    const stepper = session.stop ? undefined : session.run?.stepper;
    if (stepper && state === "continued") stepper.mode = { kind: "continue", from: "" };
    else if (stepper?.mode.kind === "continue") stepper.mode = { kind: "next", from: "" };
  }

  private chosen(): LineDebugger | undefined {
    const { launch, breakpoints, graph } = this.session;
    if (launch.noDebug) return undefined;
    return breakpoints.lineDebuggers.find(
      ({ installed, fileEndings }) => installed && fileEndings.some((ending) => graph.project.file.endsWith(ending)),
    );
  }

  private attach(runner: RunnerProcess, { debugpyPath }: LineDebugger): void {
    this.attachment?.settle();
    const id = (this.attachment?.id ?? 0) + 1;
    const giveUp = (cause: string): void => {
      if (!runner.failure) this.session.tell(`Line breakpoints are off: ${cause} The graph runs without them.`);
      this.update({ attachId: id, state: "detached" });
    };
    const timer = setTimeout(() => giveUp("The line debugger did not attach."), ATTACH_TIMEOUT_MS).unref();
    let settle!: () => void;
    const settled = new Promise<void>((resolve) => (settle = resolve)).then(() => clearTimeout(timer));
    this.attachment = { id, runner, state: "attaching", settled, settle };
    runner.request("listenForDebugger", { debugpyPath }).then(
      ({ configuration }) => this.session.emit("langgraph/attach", { attachId: id, configuration }),
      (error: unknown) => giveUp(messageOf(error)),
    );
  }
}
