/** The debug adapter: DAP's view of the session's operations. It emits `ended` once all is said. */
import { createHash } from "node:crypto";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { DebugSession, Event, Response } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as z from "zod";
import { FAILED_CALLS } from "../protocol/client/held-calls";
import { madeAt } from "../protocol/client/requests";
import type { Status } from "../protocol/client/status";
import { messageOf, UserError } from "../protocol/errors";
import { Debugger } from "../session/debugger";
import { isOperation, perform } from "../session/operations";
import type { Facts } from "../session/protocol-log";
import type { Link } from "../session/targets/link";
import { breakpointHandlers } from "./breakpoints";
import { needsEachStopTwice, needsStopAgain, takesEmptyBody, withEmptyObjects } from "./client-habits";
import { adapterErrors } from "./errors";
import { eventForwarder } from "./events";
import { readMessages } from "./frames";
import { handler, type Context, type Handlers } from "./handlers";
import { stackHandlers } from "./stack";
import { Variables } from "./variable-references";
import { variableHandlers } from "./variables";

const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsStepBack: true,
  supportsRestartRequest: true,
  supportsTerminateRequest: true,
  supportsFunctionBreakpoints: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsDataBreakpoints: true,
  supportsSetVariable: true,
  supportsExceptionInfoRequest: true,
  supportsClipboardContext: true,
  supportsCancelRequest: true,
  exceptionBreakpointFilters: [
    {
      filter: FAILED_CALLS,
      label: "Failed Model and Tool Calls",
      description: "Stop when a model or tool call has thrown, before the node can catch it.",
      default: false,
    },
  ],
};

const PROGRESS_EVENTS = ["langgraph/checkpoint", "langgraph/checkpointChanged", "langgraph/task", "langgraph/progress"];
const BATCH_MS = 16;
/** Those that may wait for a server. */
const CANCELLABLE = ["launch", "langgraph/sourceThreads", "langgraph/importThread", "langgraph/applyToSource"];

const none = z.object({});
const cancelled = z.object({ requestId: z.number().optional(), progressId: z.string().optional() });
const clientTraits = z.object({
  clientID: z.string().optional(),
  linesStartAt1: z.boolean().optional(),
  columnsStartAt1: z.boolean().optional(),
  pathFormat: z.string().optional(),
  supportsProgressReporting: z.boolean().optional(),
  supportsPrompts: z.boolean().default(false),
});

export class Adapter extends DebugSession implements Context {
  readonly session: Debugger;
  readonly variables = new Variables();
  client: Context["client"] = {};
  private closing?: Promise<void>;
  private output!: Writable;
  private batch?: NodeJS.Timeout;
  /** While the graph stands still: the body of the event that said so. */
  private lastStop?: object;
  private readonly cancellable = new Set<number | undefined>();

  private readonly handlers: Handlers = {
    initialize: handler(clientTraits, (_context, client) => {
      this.client = client;
      this.session.prompts.isSupported = client.supportsPrompts;
      setImmediate(() => this.sendEvent(new Event("initialized", {})));
      return CAPABILITIES;
    }),
    continue: handler(madeAt, async ({ session }, at) => {
      await perform(session, "continue", at);
      return { allThreadsContinued: true };
    }),
    cancel: handler(cancelled, ({ session }, { requestId, progressId }) => {
      if (progressId !== undefined || this.cancellable.has(requestId)) session.transfers.cancel(progressId);
    }),
    terminate: handler(none, () => this.end()),
    disconnect: handler(none, async () => {
      await this.end();
      setImmediate(() => this.shutdown());
    }),
    ...stackHandlers,
    ...variableHandlers,
    ...breakpointHandlers,
  };

  constructor(link: Link) {
    super();
    this.session = new Debugger(
      link,
      eventForwarder(this, (name, body) => this.sendEvent(new Event(name, body))),
    );
  }

  override start(input: Readable, output: Writable): void {
    this.output = output;
    // The base class only writes.
    super.start(new PassThrough(), output);
    readMessages(
      input,
      (message) => this.handleMessage(message),
      () => this.shutdown(),
    );
  }

  /** For when either of the client's streams ends. */
  override shutdown(): void {
    void this.end().finally(() => this.output.write("", () => this.emit("ended")));
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    const response: DebugProtocol.Response = new Response(request);
    const { lastStop } = this;
    if (CANCELLABLE.includes(request.command)) this.cancellable.add(request.seq);
    void this.logged(request)
      .then(
        (body) => Object.assign(response, { body: body ?? (takesEmptyBody(this) ? {} : undefined) }),
        (error: unknown) => Object.assign(response, failureOf(request, error)),
      )
      .then((whole) => {
        this.cancellable.delete(request.seq);
        this.respond(request, whole);
        if (lastStop && lastStop === this.lastStop && needsStopAgain(this, whole))
          this.sendEvent(new Event("stopped", lastStop));
      });
  }

  private logged(request: DebugProtocol.Request): Promise<unknown> {
    const { command, seq } = request;
    const name = Object.hasOwn(this.handlers, command) || isOperation(command) ? command : "(unknown)";
    const facts = { id: Number(seq) };
    this.session.log.note("client > adapter", name, facts);
    const answer = this.answer(request);
    this.session.log.noteAnswer("adapter > client", name, facts, answer);
    return answer;
  }

  private respond(request: DebugProtocol.Request, response: DebugProtocol.Response): void {
    try {
      this.sendResponse(response);
    } catch (error) {
      // Its JSON would be longer than any text can be.
      if (!(error instanceof RangeError)) throw error;
      this.sendResponse(Object.assign(new Response(request), failureOf(request, adapterErrors.answerTooLarge())));
    }
  }

  private async answer({ command, arguments: given }: DebugProtocol.Request): Promise<unknown> {
    const args = withEmptyObjects(this, command, given);
    if (Object.hasOwn(this.handlers, command)) return this.handlers[command]!(this, command, args);
    if (isOperation(command)) return perform(this.session, command, args as never);
    throw adapterErrors.unknownRequest(command);
  }

  override sendResponse(response: DebugProtocol.Response): void {
    super.sendResponse(response);
    this.flush();
  }

  /** A fast run's progress leaves in batches, as each write wakes the client. */
  override sendEvent(event: DebugProtocol.Event): void {
    if (event.event === "stopped") this.lastStop = event.body;
    if (event.event === "continued") this.lastStop = undefined;
    this.session.log.note("adapter > client", `event ${event.event}`, factsOf(event));
    const mayWait = PROGRESS_EVENTS.includes(event.event);
    if (mayWait && !this.batch) {
      this.output.cork();
      this.batch = setTimeout(() => this.flush(), BATCH_MS);
    }
    super.sendEvent(event);
    if (event.event === "stopped" && needsEachStopTwice(this)) super.sendEvent(event);
    if (!mayWait) this.flush();
  }

  private flush(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    this.output.uncork();
  }

  private end(): Promise<void> {
    this.closing ??= this.session.close().then(() => this.sendEvent(new Event("terminated")));
    return this.closing;
  }
}

/** What the log may say of one of our events. */
function factsOf({ event, body }: DebugProtocol.Event): Facts {
  if (event !== "stopped" && event !== "langgraph/status") return {};
  const { phase, code, reason, cause, stopId } = body as Partial<Status>;
  return { phase, code, reason, cause, stopId };
}

/** `error` is DAP's own form of the message. A watch that fails is nothing to interrupt the user with. */
function failureOf({ command }: DebugProtocol.Request, cause: unknown): Partial<DebugProtocol.Response> {
  const { code = "internal", source, names } = cause instanceof UserError ? cause : ({} as Partial<UserError>);
  const message = messageOf(cause);
  const id = createHash("sha256").update(code).digest().readUIntBE(0, 3);
  const error: DebugProtocol.Message = { id, format: message, showUser: command !== "evaluate" };
  return { success: false, message, body: { code, source, names, error } };
}
