/** Reports a run's model and tool calls and a reply as it is written, and takes each call through its gate. */
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration, ChatResult } from "@langchain/core/outputs";
import { UNGATED_CALL, UNGATED_MODEL } from "../../../protocol/limits";
import type { RunSettings } from "../../../protocol/runner/methods";
import type { CallEvent, Usage } from "../../../protocol/runner/events";
import { knowHeldTimeBy } from "../link/held-time";
import type { HostLink } from "../link/host-link";
import { classOf, tellingFieldsOf } from "./acted-errors";
import type { DirectWrites } from "./direct-writes";
import { GatedCall, type Marks } from "./gated-call";
import {
  hasOneListener,
  intercepting,
  type Interceptor,
  type ProviderCall,
  type Streaming,
  type ToolUse,
} from "./internals/chat-models";
import { copiesInUse } from "./internals/model-copies";
import { runningTasks } from "./internals/separate-loop";
import { hookTools } from "./internals/tools";
import { hookTries, seriesAround } from "./internals/tries";
import type { Libraries, ModelLibraries } from "../loading/libraries";
import { describeError } from "../loading/locations";
import { GatedModelCall, type OpenCall } from "./replies/gated-model-call";
import { keepClient } from "./replies/kept-clients";
import { asChunk, asResult, type Reply } from "./replies/replay";
import { SettingsReader } from "./replies/settings";
import { setupOf } from "./replies/setup";
import { mayStream, streamedResult } from "./replies/streamed";
import { useIdsHere } from "./tool-uses";

type Metadata = Record<string, unknown> | undefined;
type Start = Pick<CallEvent, "callKind" | "name" | "agent" | "input" | "parameters" | "useId">;
type Outcome = Pick<CallEvent, "output" | "usage" | "error" | "errorClass" | "errorFields" | "request" | "stateWrites">;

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
  const { bases, tools } = await copiesInUse(models);
  bases.forEach(hookTries);
  tools.forEach(hookTools);
  knowHeldTimeBy(() => runningTasks.getStore()?.watched.run.link.heldTime);
  return intercepting(bases, recorder, () => work(recorder.handler));
}

class CallRecorder implements Interceptor {
  readonly handler: BaseCallbackHandler;
  sparesCache: boolean;
  private readonly open = new Map<string, OpenCall>();
  /** The open model calls whose replies are shown, and whether a piece has been. */
  private readonly shown = new Map<string, boolean>();
  /** The open model calls that nobody else listens to. */
  private readonly unheard = new Set<string>();
  /** Of the tool calls that are about to start. */
  private readonly marks = new Map<string, Marks>();
  /** Of the open tool calls. */
  private readonly directWrites = new Map<string, ReturnType<DirectWrites["follow"]> | undefined>();
  private readonly callIds = new WeakMap<object, string>();
  private started = 0;

  constructor(
    private readonly libraries: Libraries,
    private readonly models: ModelLibraries,
    private readonly link: HostLink,
    private readonly settings: RunSettings,
  ) {
    this.handler = this.createHandler();
    this.sparesCache = Boolean(settings.isReplay);
  }

  handlerForThisTask(): BaseCallbackHandler {
    return this.createHandler(this.libraries.langgraph.getConfig()?.configurable?.checkpoint_ns);
  }

  callIdOf(serialised: object): string | undefined {
    return this.callIds.get(serialised);
  }

  async result(call: ProviderCall): Promise<ChatResult> {
    const gated = this.modelCallAtGate(call, false);
    if (!gated) return this.generated(call);
    if (gated.isAskedBefore) await gated.before();
    for (;;) {
      try {
        const isByHand = gated.marks.byHand === "answered";
        if (gated.standIn) return asResult(this.libraries, this.models, call, gated.standIn() as Reply, isByHand);
        return await this.generated({ ...call, messages: gated.input });
      } catch (error) {
        if (!(await gated.isMadeAgain(error))) throw error;
      }
    }
  }

  async *pieces<Piece>(call: ProviderCall, streaming: Streaming<Piece>): AsyncGenerator<Piece> {
    const gated = this.modelCallAtGate(call, true);
    if (gated?.isAskedBefore) await gated.before();
    for (let isPartial = false; ;) {
      try {
        const pieces = gated?.standIn
          ? streaming.of(asChunk(this.libraries, this.models, gated.standIn() as Reply))
          : await streaming.provided(gated?.input ?? call.messages);
        for await (const piece of pieces) {
          isPartial = true;
          yield piece;
        }
        return;
      } catch (error) {
        if (!(await gated?.isMadeAgain(error, isPartial))) throw error;
      }
    }
  }

  toolCall({ name, schema, args, toolCallId, metadata }: ToolUse): GatedCall<unknown> | undefined {
    const { libraries, link } = this;
    const taskId = runningTasks.getStore()?.id ?? taskIdIn(metadata?.langgraph_checkpoint_ns);
    if (taskId === undefined) return this.ungated();
    return new GatedCall(libraries, link, { taskId, callKind: "tool", name }, args, () => ({
      toolCallId,
      ...new SettingsReader(this.models).members({ schema }),
    }));
  }

  mark(callId: string, marks: Marks): void {
    this.marks.set(callId, marks);
  }

  /** A `Command` from another process has lost its class. */
  toolResult(decoded: unknown): unknown {
    const { Command } = this.libraries.langgraph;
    const isCommand = (Object(decoded) as { lg_name?: unknown }).lg_name === "Command";
    return isCommand && !(decoded instanceof Command) ? new Command(decoded as object) : decoded;
  }

  refused({ callee, input, marks }: GatedCall<unknown>, error: Error): void {
    const outcome = { error: describeError(error), within: seriesAround(), durationMs: 0 };
    this.link.report({ kind: "call", ...callee, input: this.link.hash(input), ...marks, ...outcome });
  }

  restoreId(message: BaseMessage | undefined): void {
    const isMadeUp = message?.id?.startsWith(MADE_UP_ID) && this.unheard.has(message.id.slice(MADE_UP_ID.length));
    if (isMadeUp) message?._updateId(undefined);
  }

  private async generated(call: ProviderCall): Promise<ChatResult> {
    const { callId, model, messages, options, run } = call;
    const isMadeToStream = this.settings.streamTokens && this.shown.has(callId) && mayStream(call);
    if (isMadeToStream) this.link.report({ kind: "difference", what: "streaming" });
    const streamed = isMadeToStream ? await streamedResult(this.libraries, call) : undefined;
    return streamed ?? model._generate(messages, options, run);
  }

  private modelCallAtGate(
    { callId, run, model, base, messages, options }: ProviderCall,
    streams: boolean,
  ): GatedModelCall | undefined {
    const call = this.open.get(callId);
    if (!call) return this.ungated();
    if (hasOneListener(run)) this.unheard.add(callId);
    const setup = setupOf(this.models, model, options);
    const resend = keepClient({ model, base, options, streams });
    call.request = { messages: this.link.hash(messages), setup, order: this.started++, resend };
    return new GatedModelCall(this.libraries, this.link, call, messages, options.signal, {
      end: (error) => this.report(callId, failureOf(error)),
      reopen: () => this.open.set(callId, call),
    });
  }

  private ungated(): undefined {
    if (this.settings.isReplay) throw new Error(UNGATED_CALL);
  }

  private createHandler(namespace?: unknown): BaseCallbackHandler {
    const namespaceOf = (metadata: Metadata): unknown => namespace ?? metadata?.langgraph_checkpoint_ns;
    const { libraries, link } = this;
    const handler = libraries.callbacks.BaseCallbackHandler.fromMethods({
      handleChatModelStart: (model, messages, callId, _parent, extra, tags, metadata) => {
        this.callIds.set(model, callId);
        const call = this.modelCall(messages[0], model.id.at(-1), extra, metadata);
        this.startModel(callId, namespaceOf(metadata), tags, call);
      },
      handleLLMStart: (model, prompts, callId, _parent, extra, tags, metadata) => {
        if (this.settings.isReplay) throw new Error(UNGATED_MODEL);
        const call = this.modelCall(prompts[0], model.id.at(-1), extra, metadata);
        this.startModel(callId, namespaceOf(metadata), tags, call);
      },
      handleLLMNewToken: (text, _index, callId) => this.show(callId, text),
      handleLLMEnd: ({ generations: [choices = []] }, callId) => {
        const { message, text } = (choices[0] ?? {}) as Partial<ChatGeneration>;
        if (!this.shown.get(callId)) this.show(callId, message?.text ?? text);
        for (const choice of choices) this.restoreId((choice as Partial<ChatGeneration> | undefined)?.message);
        // Only the first choice is recorded, and it cannot stand for several.
        const unusable = choices.length > 1 && { request: undefined };
        this.end(callId, { output: link.hash(message ?? text), usage: usageOf(message), ...unusable });
      },
      handleLLMError: (error: unknown, callId) => this.end(callId, failureOf(error)),
      handleToolStart: (tool, input, callId, _parent, _tags, metadata, runName) => {
        this.directWrites.set(callId, runningTasks.getStore()?.directWrites.follow());
        const name = runName ?? tool.id.at(-1) ?? "tool";
        this.start(callId, namespaceOf(metadata), {
          callKind: "tool",
          name,
          input: link.hash(argumentsOf(input)),
          useId: useIdsHere().at(-1),
        });
      },
      handleToolEvent: (chunk: unknown, callId) =>
        runningTasks.getStore()?.activity?.noteEvent(chunk, this.open.get(callId)?.name),
      handleCustomEvent: (name, data: unknown) => runningTasks.getStore()?.activity?.noteEvent(data, String(name)),
      handleToolEnd: (output: unknown, callId) =>
        this.end(callId, { output: link.hash(output), stateWrites: this.stateWritesOf(callId) }),
      handleToolError: (error: unknown, callId) =>
        this.end(callId, libraries.langgraph.isGraphBubbleUp(error as Error) ? {} : failureOf(error)),
    });
    return Object.assign(handler, {
      name: "langgraph_debugger",
      awaitHandlers: true,
      ignoreChain: true,
      raiseError: Boolean(this.settings.isReplay),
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
    const taskId = taskIdIn(namespace);
    const marks = this.marks.get(callId);
    this.marks.delete(callId);
    const isInTool = useIdsHere().some((id) => id !== call.useId) || undefined;
    if (taskId !== undefined)
      this.open.set(callId, { ...call, ...marks, taskId, isInTool, startedAt: performance.now() });
  }

  private stateWritesOf(callId: string): CallEvent["stateWrites"] {
    const writes = this.open.get(callId)?.isInTool ? [] : (this.directWrites.get(callId)?.() ?? []);
    return writes.length > 0 ? writes.map(([channel, value]) => [channel, this.link.hash(value)]) : undefined;
  }

  private end(callId: string, outcome: Outcome): void {
    for (const calls of [this.shown, this.unheard, this.directWrites]) calls.delete(callId);
    this.report(callId, outcome);
  }

  private report(callId: string, outcome: Outcome): void {
    const started = this.open.get(callId);
    if (!started) return;
    this.open.delete(callId);
    const { startedAt, ...call } = started;
    if (call.byHand && call.callKind === "model") this.sparesCache = true;
    const durationMs = Math.round(performance.now() - startedAt);
    this.link.report({ kind: "call", ...call, ...outcome, within: outcome.error && seriesAround(), durationMs });
  }
}

function failureOf(error: unknown): Outcome {
  return { error: describeError(error), errorClass: classOf(error), errorFields: tellingFieldsOf(error) };
}

function taskIdIn(namespace: unknown): string | undefined {
  return typeof namespace === "string" ? namespace.slice(namespace.lastIndexOf(":") + 1) : undefined;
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
