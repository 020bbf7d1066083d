/** Decides when the runner needs a line debugger, asks the client to attach one, and holds steps until it has. */
import { lineDebuggerFor, type AttachEvent, type LineDebugger } from "../../protocol/client/line-debugging";
import { messageOf } from "../../protocol/errors";
import type { RunnerConnection } from "./runner-connection";
import type { Target } from "./target";

interface Attachment {
  id: number;
  runner: RunnerConnection;
  state: "attaching" | "attached" | "detached";
  /** Resolves when it is no longer attaching. */
  settled: Promise<void>;
  settle(): void;
}

/** A client that never answers must not hold the run for ever. */
const ATTACH_TIMEOUT_MS = 60_000;

export interface LineDebuggingClient {
  /** Those that it can start. */
  debuggers(): LineDebugger[];
  attach(event: AttachEvent): void;
  tell(text: string, isImportant: boolean): void;
}

export class LineDebugging {
  private attachment?: Attachment;
  private hasFailed = false;

  constructor(
    private readonly target: Target,
    private readonly client: LineDebuggingClient,
  ) {}

  /** One is in the runner, or on its way there. */
  isWantedIn(runner: RunnerConnection): boolean {
    if (this.attachment?.runner === runner) return this.attachment.state !== "detached";
    return this.chosen()?.hasBreakpoints === true;
  }

  /** Resolves once the step may start, with whether a line debugger may stop inside it. */
  async prepare(runner: RunnerConnection, isSteppingIn: boolean): Promise<boolean> {
    const chosen = this.chosen();
    const state = this.attachment?.runner === runner ? this.attachment.state : undefined;
    // One that has failed is tried again only when the user asks for it, and not at every step.
    const isDue = state === undefined ? chosen?.hasBreakpoints || isSteppingIn : state === "detached" && isSteppingIn;
    if (chosen && isDue) this.attach(runner, chosen, isSteppingIn);
    const { attachment } = this;
    if (attachment?.runner !== runner) return false;
    await attachment.settled;
    return attachment.state === "attached";
  }

  /** Attaches while the user is still looking, so that line breakpoints show as bound and no step waits. */
  anticipate(): void {
    const runner = this.target.liveRunner;
    if (runner) void this.prepare(runner, false);
  }

  isCurrent(attachId: number): boolean {
    return this.attachment?.id === attachId;
  }

  settle(attachId: number, state: "attached" | "detached"): void {
    if (this.attachment?.id !== attachId) return;
    this.attachment.state = state;
    this.attachment.settle();
  }

  private chosen(): LineDebugger | undefined {
    return lineDebuggerFor(this.target.project.file, this.client.debuggers());
  }

  private attach(runner: RunnerConnection, { debugpyPath }: LineDebugger, isSteppingIn: boolean): void {
    this.attachment?.settle();
    const id = (this.attachment?.id ?? 0) + 1;
    const giveUp = (cause: string): void => {
      this.settle(id, "detached");
      if (!runner.isOpen) return;
      // Each reload fails anew, which is no news.
      const isImportant = isSteppingIn || !this.hasFailed;
      this.hasFailed = true;
      this.client.tell(`Line breakpoints are off: ${cause} The graph runs without them.`, isImportant);
    };
    const timer = setTimeout(() => giveUp("The line debugger did not attach."), ATTACH_TIMEOUT_MS).unref();
    let settle!: () => void;
    const settled = new Promise<void>((resolve) => (settle = resolve)).then(() => clearTimeout(timer));
    this.attachment = { id, runner, state: "attaching", settled, settle };
    runner.request("listenForDebugger", { debugpyPath }).then(
      ({ configuration }) => this.client.attach({ attachId: id, configuration }),
      (error: unknown) => giveUp(messageOf(error)),
    );
  }
}
