/** Sends a model call again through its kept client, outside any run and past the model's cache. */
import type { AIMessageChunk, BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";
import type { RunnerParams, RunnerResult } from "../../../../protocol/runner/methods";
import { keptClient, type Client } from "../../instrument/replies/kept-clients";
import { asPlainReply } from "../../instrument/replies/replay";
import type { Libraries } from "../../loading/libraries";
import { describeError } from "../../loading/locations";
import { Decoder } from "../../values/decode";
import { encodeInline } from "../../values/encode";
import { overridden } from "./overrides";

export class Tries {
  private readonly live = new Map<number, AbortController>();

  constructor(private readonly libraries: Libraries) {}

  async send({ runId, key, messages, overrides, blobs }: RunnerParams<"tryCall">): Promise<RunnerResult<"tryCall">> {
    const kept = keptClient(key);
    if (!kept) return {};
    const client = overridden(kept, overrides);
    const prompt = new Decoder(this.libraries, blobs, "copy").load(messages) as BaseMessage[];
    const aborter = new AbortController();
    this.live.set(runId, aborter);
    try {
      const reply = await replyOf(client, prompt, aborter.signal);
      return { output: encodeInline(asPlainReply(this.libraries, reply)) };
    } catch (error) {
      return { error: describeError(error) };
    } finally {
      this.live.delete(runId);
    }
  }

  abort(runId: number): void {
    this.live.get(runId)?.abort();
  }
}

async function replyOf(client: Client, messages: BaseMessage[], signal: AbortSignal): Promise<AIMessageChunk> {
  const { model, base, streams } = client;
  const options = { ...client.options, signal };
  if (!streams) {
    const { generations } = await base._generateUncached.call(model, [messages], options, {});
    return (generations[0]![0] as ChatGeneration).message as AIMessageChunk;
  }
  let reply: AIMessageChunk | undefined;
  for await (const chunk of base._streamIterator.call(model, messages, options)) reply = reply?.concat(chunk) ?? chunk;
  if (!reply) throw new Error("The model's stream ended with no reply.");
  return reply;
}
