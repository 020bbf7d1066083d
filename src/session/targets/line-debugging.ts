/** Decides when the runner needs a line debugger, asks the client to attach one, and holds steps until it has. */
import { lineDebuggerFor, type AttachEvent, type LineDebugger } from "../../protocol/client/line-debugging";
import { messageOf } from "../../protocol/errors";
import type { Runner } from "./runner-connection";
import type { Target } from "./target";

interface Attachment {
  id: number;
  process: Runner["process"];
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

/** Those of one session: one for each process that is still there. */
export class Attachments {
  hasFailed = false;
  private list: Attachment[] = [];
  private lastId = 0;

  in({ process }: Runner): Attachment | undefined {
    return this.list.find((attachment) => attachment.process === process);
  }

  withId(id: number): Attachment | undefined {
    return this.list.find((attachment) => attachment.id === id);
  }

  add(attachment: Omit<Attachment, "id">): number {
    const stays = ({ process }: Attachment): boolean => process.isOpen && process !== attachment.process;
    for (const old of this.list) if (!stays(old)) old.settle();
    this.list = [...this.list.filter(stays), { ...attachment, id: ++this.lastId }];
    return this.lastId;
  }
}

export class LineDebugging {
  constructor(
    private readonly target: Target,
    private readonly attachments: Attachments,
    private readonly client: LineDebuggingClient,
  ) {}

  /** One is in the runner, or on its way there. */
  isWantedIn(runner: Runner): boolean {
    const attachment = this.attachments.in(runner);
    return attachment ? attachment.state !== "detached" : this.chosen()?.hasBreakpoints === true;
  }

  /** Resolves once the step may start, with whether a line debugger may stop inside it. */
  async prepare(runner: Runner, isSteppingIn: boolean): Promise<boolean> {
    const chosen = this.chosen();
    const state = this.attachments.in(runner)?.state;
    // One that has failed is tried again only when the user asks for it, and not at every step.
    const isDue = state === undefined ? chosen?.hasBreakpoints || isSteppingIn : state === "detached" && isSteppingIn;
    if (chosen && isDue) this.attach(runner, chosen, isSteppingIn);
    const attachment = this.attachments.in(runner);
    if (!attachment) return false;
    await attachment.settled;
    return attachment.state === "attached";
  }

  /** Attaches while the user is still looking, so that line breakpoints show as bound and no step waits. */
  anticipate(): void {
    const runner = this.target.liveRunner;
    if (runner) void this.prepare(runner, false);
  }

  isCurrent(attachId: number): boolean {
    return this.attachments.withId(attachId) !== undefined;
  }

  settle(attachId: number, state: "attached" | "detached"): void {
    const attachment = this.attachments.withId(attachId);
    if (!attachment) return;
    attachment.state = state;
    attachment.settle();
  }

  private chosen(): LineDebugger | undefined {
    return lineDebuggerFor(this.target.project.file, this.client.debuggers());
  }

  private attach(runner: Runner, { debugpyPath }: LineDebugger, isSteppingIn: boolean): void {
    const giveUp = (cause: string): void => {
      this.settle(id, "detached");
      if (!runner.isOpen) return;
      // Each reload fails anew, which is no news.
      const isImportant = isSteppingIn || !this.attachments.hasFailed;
      this.attachments.hasFailed = true;
      this.client.tell(`Line breakpoints are off: ${cause} The graph runs without them.`, isImportant);
    };
    const timer = setTimeout(() => giveUp("The line debugger did not attach."), ATTACH_TIMEOUT_MS).unref();
    let settle!: () => void;
    const settled = new Promise<void>((resolve) => (settle = resolve)).then(() => clearTimeout(timer));
    const id = this.attachments.add({ process: runner.process, state: "attaching", settled, settle });
    runner.request("listenForDebugger", { debugpyPath }).then(
      ({ configuration }) => this.client.attach({ attachId: id, configuration }),
      (error: unknown) => giveUp(messageOf(error)),
    );
  }
}
