/** A client's side of the questions that code asks on the terminal. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { Prompt } from "../../src/protocol/client/prompts";
import type { Client } from "./dap";

export class Asked {
  private seen = 0;

  constructor(private readonly client: Client) {}

  get count(): number {
    return this.client.bodies("langgraph/prompt").length;
  }

  get withdrawn(): unknown[] {
    return this.client.bodies("langgraph/promptWithdrawn").map(({ id }) => id);
  }

  /** Resolves at the first stop. */
  async launch(attributes: LaunchAttributes): Promise<void> {
    const { client } = this;
    await client.request("initialize", { adapterID: "langgraph", supportsPrompts: true });
    await Promise.all([client.request("launch", attributes), client.request("configurationDone")]);
    await client.stopped();
  }

  /** The next question that has not been waited for yet. */
  next(): Promise<Prompt> {
    const index = this.seen++;
    return this.client.until(() => this.client.bodies<Prompt>("langgraph/prompt")[index]);
  }

  /** Replies to the next questions while `work` is under way, and gives them. `null` cancels. */
  async answering(work: Promise<unknown>, ...texts: (string | null)[]): Promise<Prompt[]> {
    const prompts: Prompt[] = [];
    const replies = async (): Promise<void> => {
      for (const text of texts) {
        prompts.push(await this.next());
        await this.client.request("langgraph/reply", { id: prompts.at(-1)!.id, text: text ?? undefined });
      }
    };
    await Promise.all([work, replies()]);
    return prompts;
  }
}

/** All that a client has been told by events, and every byte of the store. */
export function everythingKept(client: Client, storage: string): string {
  const files = readdirSync(storage, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  return JSON.stringify(client.events) + stored.join("");
}
