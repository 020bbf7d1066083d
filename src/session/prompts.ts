/** The questions that wait for the client, which gets them one at a time. */
import pLimit from "p-limit";
import type { Prompt } from "../protocol/client/prompts";
import type { Emit } from "./events";
import { terminalErrors } from "./terminal/errors";

export class Prompts {
  /** Whether the client shows questions and replies to them. */
  isSupported = false;
  /** Why the client replies without a text. */
  whyUnanswered = "the question was cancelled";
  private open?: { id: number; settle(text: string | undefined): void };
  private lastId = 0;
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly emit: Emit) {}

  get isWaiting(): boolean {
    return this.open !== undefined;
  }

  /** `work` may `ask`. It starts once the questions before it are settled, as their answers may make its own needless. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.oneAtATime(work);
  }

  /** Nothing if it is cancelled, or withdrawn by `signal`. */
  ask(question: Omit<Prompt, "id">, signal: AbortSignal): Promise<string | undefined> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const settle = (text: string | undefined): void => {
        signal.removeEventListener("abort", withdraw);
        this.open = undefined;
        resolve(text);
      };
      const withdraw = (): void => {
        settle(undefined);
        this.emit({ name: "langgraph/promptWithdrawn", body: { id } });
      };
      signal.addEventListener("abort", withdraw);
      this.open = { id, settle };
      this.emit({ name: "langgraph/prompt", body: { id, ...question } });
    });
  }

  reply(id: number, text: string | undefined): void {
    if (this.open?.id !== id) throw terminalErrors.notOpen(id, this.open?.id);
    this.open.settle(text);
  }
}
