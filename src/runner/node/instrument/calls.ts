/** Reports a run's model and tool calls and a reply as it is written, and asks the host for replies to reuse. */
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";
import type { RunSettings } from "../../../protocol/runner/methods";
import type { CallEvent, Usage } from "../../../protocol/runner/events";
import { Decoder } from "../values/decode";
import type { HostLink } from "../link/host-link";
import { hasOneListener, intercepting, type Interceptor, type ProviderCall } from "./internals/chat-models";
import { modelBases } from "./internals/model-copies";
import { hookRefusedArguments } from "./internals/refused-arguments";
import { runningTasks } from "./internals/separate-loop";
import { hookTries, seriesAround } from "./internals/tries";
import type { Libraries, ModelLibraries } from "../loading/libraries";
import { describeError } from "../loading/locations";
import { asChunk, asResult, type Reply } from "./replies/replay";
import { SettingsReader } from "./replies/settings";
import { setupOf } from "./replies/setup";
import { mayStream, streamedResult } from "./replies/streamed";

type Metadata = Record<string, unknown> | undefined;
type Start = Pick<CallEvent, "callKind" | "name" | "agent" | "input" | "parameters">;
type OpenCall = Omit<CallEvent, "kind" | "durationMs"> & { startedAt: number };

const UNSTREAMED_TAGS = ["nostream", "langsmith:nostream"];
/** Before the call's id, in the id that LangChain gives a reply which has none. */
const MADE_UP_ID = "run-";

/** `work` is to give the handler to the graph that it calls. */
export async function recordingCalls<Result>(
  libraries: Libraries,
  link: HostLink,
  settings: RunSettings,
  work: (handler: BaseCallbackHandler) => Promise<Result>,
): Promise<Result> {
  const models = await libraries.models();
  const recorder = new CallRecorder(libraries, models, link, settings);
  const bases = await modelBases(models);
  bases.forEach(hookTries);
  hookRefusedArguments(models.tools);
  return intercepting(bases, recorder, () => work(recorder.handler));
}

class CallRecorder implements Interceptor {
  readonly handler: BaseCallbackHandler;
  private readonly open = new Map<string, OpenCall>();
  /** The open model calls whose replies are shown, and whether a piece has been. */
  private readonly shown = new Map<string, boolean>();
  /** The open model calls that nobody else listens to. */
  private readonly unheard = new Set<string>();
  private started = 0;

  constructor(
    private readonly libraries: Libraries,
    private readonly models: ModelLibraries,
    private readonly link: HostLink,
    private readonly settings: RunSettings,
  ) {
    this.handler = this.createHandler();
  }

  handlerForThisTask(): BaseCallbackHandler {
    return this.createHandler(this.libraries.langgraph.getConfig()?.configurable?.checkpoint_ns);
  }

  async result(call: ProviderCall): ReturnType<Interceptor["result"]> {
    const reply = await this.recordedReply(call);
    if (reply) return asResult(this.libraries, call, reply);
    if (!this.settings.streamTokens || !this.shown.has(call.run.runId) || !mayStream(call)) return undefined;
    this.link.report({ kind: "difference", what: "streaming" });
    return streamedResult(this.libraries, call);
  }

  async chunk(call: ProviderCall): ReturnType<Interceptor["chunk"]> {
    const reply = await this.recordedReply(call);
    return reply && asChunk(this.libraries, this.models, reply);
  }

  restoreId(message: BaseMessage | undefined): void {
    const isMadeUp = message?.id?.startsWith(MADE_UP_ID) && this.unheard.has(message.id.slice(MADE_UP_ID.length));
    if (isMadeUp) message?._updateId(undefined);
  }

  private async recordedReply({ run, model, messages, options }: ProviderCall): Promise<Reply | undefined> {
    const call = this.open.get(run.runId);
    if (!call) return undefined;
    if (hasOneListener(run)) this.unheard.add(run.runId);
    const { taskId, parameters = {} } = call;
    const setup = setupOf(this.models, model, options);
    const request = (call.request = { messages: this.link.hash(messages), setup, order: this.started++ });
    if (!this.settings.reuseModelReplies) return undefined;

    const { reply, blobs } = await this.link.ask("findReply", { taskId, parameters, request });
    if (!reply) return undefined;
    call.reused = true;
    const message = new Decoder(this.libraries, blobs, "copy").load(reply.message) as Reply;
    if (!reply.keepsId) message._updateId(undefined);
    return message;
  }

  private createHandler(namespace?: unknown): BaseCallbackHandler {
    const namespaceOf = (metadata: Metadata): unknown => namespace ?? metadata?.langgraph_checkpoint_ns;
    const { libraries, link } = this;
    const handler = libraries.callbacks.BaseCallbackHandler.fromMethods({
      handleChatModelStart: (model, messages, callId, _parent, extra, tags, metadata) =>
        this.startModel(
          callId,
          namespaceOf(metadata),
          tags,
          this.modelCall(messages[0], model.id.at(-1), extra, metadata),
        ),
      handleLLMStart: (model, prompts, callId, _parent, extra, tags, metadata) =>
        this.startModel(
          callId,
          namespaceOf(metadata),
          tags,
          this.modelCall(prompts[0], model.id.at(-1), extra, metadata),
        ),
      handleLLMNewToken: (text, _index, callId) => this.show(callId, text),
      handleLLMEnd: ({ generations: [choices = []] }, callId) => {
        const { message, text } = (choices[0] ?? {}) as Partial<ChatGeneration>;
        if (!this.shown.get(callId)) this.show(callId, message?.text ?? text);
        for (const choice of choices) this.restoreId((choice as Partial<ChatGeneration> | undefined)?.message);
        // Only the first choice is recorded, and it cannot stand for several.
        const unusable = choices.length > 1 && { request: undefined };
        this.end(callId, { output: link.hash(message ?? text), usage: usageOf(message), ...unusable });
      },
      handleLLMError: (error: unknown, callId) => this.end(callId, { error: describeError(error) }),
      handleToolStart: (tool, input, callId, _parent, _tags, metadata, runName) => {
        const name = runName ?? tool.id.at(-1) ?? "tool";
        this.start(callId, namespaceOf(metadata), { callKind: "tool", name, input: link.hash(argumentsOf(input)) });
      },
      handleToolEvent: (chunk: unknown, callId) =>
        runningTasks.getStore()?.activity?.noteEvent(chunk, this.open.get(callId)?.name),
      handleCustomEvent: (name, data: unknown) => runningTasks.getStore()?.activity?.noteEvent(data, String(name)),
      handleToolEnd: (output: unknown, callId) => this.end(callId, { output: link.hash(output) }),
      handleToolError: (error: unknown, callId) =>
        this.end(callId, libraries.langgraph.isGraphBubbleUp(error as Error) ? {} : { error: describeError(error) }),
    });
    return Object.assign(handler, {
      name: "langgraph_debugger",
      awaitHandlers: true,
      ignoreChain: true,
    });
  }

  private modelCall(input: unknown, className: string | undefined, extra: Metadata, metadata: Metadata): Start {
    // A model of the user's own seldom lists its tools among its parameters.
    const { tools } = (extra?.options ?? {}) as { tools?: unknown };
    const given = (extra?.invocation_params ?? {}) as Record<string, unknown>;
    const parameters = new SettingsReader(this.models).members({ ...given, tools: given.tools ?? tools });
    return {
      callKind: "model",
      name: String(metadata?.ls_model_name ?? parameters.model ?? className ?? "model"),
      agent: typeof metadata?.lc_agent_name === "string" ? metadata.lc_agent_name : undefined,
      input: this.link.hash(input),
      parameters,
    };
  }

  private startModel(callId: string, namespace: unknown, tags: string[] | undefined, call: Start): void {
    this.start(callId, namespace, call);
    if (this.open.has(callId) && !tags?.some((tag) => UNSTREAMED_TAGS.includes(tag))) this.shown.set(callId, false);
  }

  private show(callId: string, text: string | undefined): void {
    if (!text || !this.shown.has(callId)) return;
    this.shown.set(callId, true);
    this.link.report({ kind: "token", taskId: this.open.get(callId)!.taskId, callId, text });
  }

  private start(callId: string, namespace: unknown, call: Start): void {
    if (typeof namespace !== "string") return;
    const taskId = namespace.slice(namespace.lastIndexOf(":") + 1);
    this.open.set(callId, { ...call, taskId, startedAt: performance.now() });
  }

  private end(callId: string, outcome: Pick<CallEvent, "output" | "usage" | "error" | "request">): void {
    const started = this.open.get(callId);
    if (!started) return;
    for (const calls of [this.open, this.shown, this.unheard]) calls.delete(callId);
    const { startedAt, ...call } = started;
    const durationMs = Math.round(performance.now() - startedAt);
    this.link.report({ kind: "call", ...call, ...outcome, within: outcome.error && seriesAround(), durationMs });
  }
}

function usageOf(message: unknown): Usage | undefined {
  const reported = (message as { usage_metadata?: Partial<Usage> } | AIMessage | undefined)?.usage_metadata;
  if (!reported) return undefined;
  const input_tokens = Number(reported.input_tokens) || 0;
  const output_tokens = Number(reported.output_tokens) || 0;
  return { input_tokens, output_tokens, total_tokens: Number(reported.total_tokens) || input_tokens + output_tokens };
}

/** LangChain hands a tool's arguments over as JSON text, and a text argument as it is. */
function argumentsOf(input: string): unknown {
  try {
    return input.startsWith("{") ? JSON.parse(input) : input;
  } catch {
    return input;
  }
}
