/** The debug adapter: a session's life from `initialize` to `disconnect`, and the order of its messages. */
import { DebugSession, Event, Response } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import pLimit from "p-limit";
import * as z from "zod";
import { messageOf, UserError } from "../protocol/errors";
import { launchAttributes, type Launch } from "../protocol/client/launch";
import { Breakpoints } from "../session/breakpoints";
import { Controls } from "../session/controls";
import { Session } from "../session/session";
import { importAtLaunch } from "../session/app-threads/commands";
import { breakpointHandlers } from "./breakpoints";
import { customHandlers } from "./custom-requests";
import { adapterErrors } from "./errors";
import { forwardEvents } from "./events";
import { changing, reading, type Context, type Handlers } from "./handlers";
import { stackHandlers } from "./stack";
import { steppingHandlers } from "./stepping";
import { variableHandlers, Variables } from "./variables";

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
};

const PROGRESS_EVENTS = ["langgraph/checkpoint", "langgraph/task"];
const BATCH_MS = 16;

const none = z.object({});
const clientTraits = z.object({
  linesStartAt1: z.boolean().optional(),
  columnsStartAt1: z.boolean().optional(),
  pathFormat: z.string().optional(),
});

export class Adapter extends DebugSession implements Context {
  readonly breakpoints = new Breakpoints();
  readonly variables = new Variables();
  client: Context["client"] = {};
  private launched?: Session;
  private loaded?: Controls;
  private isConfigured = false;
  private closing?: Promise<void>;
  /** Events that wait for the response of the request that caused them. */
  private heldEvents?: Event[];
  private batch?: NodeJS.Timeout;
  private readonly oneAtATime = pLimit(1);

  private readonly handlers: Handlers = {
    initialize: changing(clientTraits, (_context, client) => {
      this.client = client;
      this.send("initialized", {});
      return CAPABILITIES;
    }),
    launch: changing(launchAttributes, (_context, launch) => this.launch(launch)),
    configurationDone: changing(none, async () => {
      if (this.isConfigured) return;
      this.isConfigured = true;
      await this.loaded?.start();
    }),
    // These two do not queue, so that they can cancel a load that hangs.
    terminate: reading(none, () => this.end()),
    disconnect: reading(none, async () => {
      await this.end();
      setImmediate(() => this.shutdown());
    }),
    ...steppingHandlers,
    ...stackHandlers,
    ...variableHandlers,
    ...breakpointHandlers,
    ...customHandlers,
  };

  get isLoaded(): boolean {
    return this.loaded !== undefined;
  }

  get session(): Session {
    if (!this.loaded) throw adapterErrors.notLaunched();
    return this.launched!;
  }

  get controls(): Controls {
    if (!this.loaded) throw adapterErrors.notLaunched();
    if (!this.isConfigured) throw adapterErrors.notConfigured();
    return this.loaded;
  }

  /** The base class calls this when the client's stream ends. */
  override shutdown(): void {
    void this.end().finally(() => process.stdout.write("", () => process.exit(0)));
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    const handler = Object.hasOwn(this.handlers, request.command) ? this.handlers[request.command] : undefined;
    const respond = async (): Promise<void> => {
      const response: DebugProtocol.Response = new Response(request);
      try {
        if (!handler) throw adapterErrors.unknownRequest(request.command);
        response.body = (await handler.handle(this, request.command, request.arguments)) ?? {};
      } catch (error) {
        const { code, source } = error instanceof UserError ? error : { code: "internal", source: undefined };
        Object.assign(response, { success: false, message: messageOf(error), body: { code, source } });
      }
      this.sendResponse(response);
    };
    if (!handler?.changes) return void respond();
    void this.oneAtATime(async () => {
      const held: Event[] = (this.heldEvents = []);
      await respond();
      this.heldEvents = undefined;
      for (const event of held) this.sendEvent(event);
    });
  }

  override sendResponse(response: DebugProtocol.Response): void {
    super.sendResponse(response);
    this.flush();
  }

  /** A fast run's progress leaves in batches, as each write wakes the client. */
  override sendEvent(event: DebugProtocol.Event): void {
    const mayWait = PROGRESS_EVENTS.includes(event.event);
    if (mayWait && !this.batch) {
      process.stdout.cork();
      this.batch = setTimeout(() => this.flush(), BATCH_MS);
    }
    super.sendEvent(event);
    if (!mayWait) this.flush();
  }

  private flush(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    process.stdout.uncork();
  }

  private send(name: string, body: object): void {
    // Output is not held: a graph that is slow to load shows its progress by it.
    if (this.heldEvents && name !== "output") this.heldEvents.push(new Event(name, body));
    else this.sendEvent(new Event(name, body));
  }

  private async launch(launch: Launch): Promise<void> {
    if (this.launched) throw adapterErrors.launchedTwice();
    const session = (this.launched = new Session(launch, this.breakpoints));
    forwardEvents(session, this, (name, body) => this.send(name, body));
    try {
      await session.open();
      await importAtLaunch(session);
      const controls = new Controls(session);
      controls.checkLaunch();
      this.loaded = controls;
      if (this.isConfigured) await controls.start();
      else session.announce();
    } catch (error) {
      this.launched = this.loaded = undefined;
      await session.close();
      throw error;
    }
  }

  private end(): Promise<void> {
    this.closing ??= (async () => {
      this.loaded = undefined;
      await this.launched?.close();
      this.sendEvent(new Event("terminated"));
    })();
    return this.closing;
  }
}
