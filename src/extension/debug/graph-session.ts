/** One debug session of a graph, as the panels and commands see it. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type { Status } from "../../protocol/client/status";
import type { SourceLocation } from "../../protocol/graph";
import { DEFAULT_STORAGE } from "../../protocol/names";
import { commandText } from "../../protocol/client/command-text";
import type { MadeAt, RequestInput, RequestName, ResponseBodies } from "../../protocol/client/requests";
import type { AdapterEvent, DebugAction, SessionState } from "../../protocol/webview/messages";
import { AdapterRelay, isResponse, type AdapterMessage } from "./adapter-relay";
import { errors } from "../errors";
import { lineDebuggers } from "./line-debuggers";
import { SessionCells } from "../notebooks/session-cells";
import { plain, withProgress } from "../notifications";
import { storeAt, type Store, type ThreadAddress } from "../threads/thread-stores";
import { askForCredentials } from "./credentials";
import { OutputTail } from "./output-tail";
import { PromptBox } from "./prompts";
import { StopPresenter, type Layout } from "./stop-presenter";
import { TOP_FRAME_ID, TopFrame } from "./top-frame";

/** The adapter has one thread. */
const THREAD = { threadId: 1 };

export const RESUMING_ACTIONS = ["continue", "next", "stepIn", "stepOut"];
const MOVING_ACTIONS = [...RESUMING_ACTIONS, "stepBack", "reverseContinue", "restart"];
/** Longer than a double click, and than the wait before a held key repeats. */
const REPEAT_MS = 700;
const NOTHING_TO_RUN = "The turn has finished. Send an input, or rewind to an earlier step.";
const HINT_MS = 6000;

export interface SessionObserver {
  /** `state` has changed. */
  changed(session: GraphSession): void;
  event(session: GraphSession, event: AdapterEvent): void;
  /** What it returns goes to the adapter in their place. */
  sendingBreakpoints(sent: DebugProtocol.FunctionBreakpoint[]): DebugProtocol.FunctionBreakpoint[];
}

/** Where a child session holds the runner. */
interface LineStop {
  debugSession: vscode.DebugSession;
  threadId: number;
}

export class GraphSession {
  readonly relay: AdapterRelay;
  readonly topFrame: TopFrame;
  readonly promptBox = new PromptBox(
    (id, text) => this.notify("langgraph/reply", { id, text }),
    () => this.showPrompt(),
  );
  /** For a graph in a notebook. */
  readonly cells?: SessionCells;
  state: SessionState;
  /** The user has let loading make the calls that the graph needs. */
  allowsCalls: boolean;
  hasLoaded = false;
  isWriting = false;
  /** Each of an application's processes may have one. The newest is last. */
  private lineStops: LineStop[] = [];
  private readonly output = new OutputTail(() => this.showOutput());
  private adapterStatus?: Status;
  private stopping = false;
  private readonly presenter: StopPresenter;
  private resumedAt = -Infinity;

  constructor(
    readonly debugSession: vscode.DebugSession,
    cli: string,
    layout: Layout,
    private readonly observer: SessionObserver,
  ) {
    this.state = { phase: "loading", graph: this.graph };
    const { __notebook: notebook, allowCallsAtLoad } = debugSession.configuration;
    this.allowsCalls = allowCallsAtLoad === true;
    if (notebook) this.cells = new SessionCells(notebook, (cells) => this.notify("langgraph/notebookCells", cells));
    this.topFrame = new TopFrame(debugSession, () => this.isLive && this.adapterStatus?.phase !== "running");
    this.presenter = new StopPresenter(layout);
    this.relay = new AdapterRelay(cli, {
      fromEditor: (request) => this.fromEditor(request),
      sending: (command) => {
        if (command === "restart") this.output.clear();
        if (command !== "initialize") this.cells?.sync();
      },
      askForCredentials,
      toEditor: (message) => this.toEditor(message),
      ended: ({ message }) => {
        if (this.isLive && !this.stopping) this.setState({ phase: "failed", graph: this.graph, message });
        this.close();
      },
    });
  }

  /** As the launch names it, or its application. */
  get graph(): string {
    const { graph, command } = this.debugSession.configuration;
    return Array.isArray(command) ? commandText(command.map(String)) : String(graph ?? command);
  }

  get lineStop(): LineStop | undefined {
    return this.lineStops.at(-1);
  }

  get isLive(): boolean {
    return this.state.phase === "loading" || this.state.phase === "ready";
  }

  get status(): Status {
    if (this.state.phase !== "ready") throw errors.noSession();
    return this.state.status;
  }

  /** Why the code does not load, as it is shown. */
  get failure(): Status["reloadError"] {
    const { state } = this;
    return state.phase === "ready" ? state.status.reloadError : state.phase === "failed" ? state : undefined;
  }

  get thread(): ThreadAddress {
    const { graph, threadId } = this.status;
    const store = storeAt(graph.cwd, this.debugSession.configuration.storage ?? DEFAULT_STORAGE);
    return { store, graph: graph.key, id: threadId };
  }

  /** Whether it has this graph of this store open, and with an `id`, that thread. */
  isOn({ store, graph, id }: Omit<ThreadAddress, "id"> & { id?: string }): boolean {
    return this.isOnStore(store) && this.thread.graph === graph && (id === undefined || this.thread.id === id);
  }

  isOnStore({ storage }: Store): boolean {
    return this.state.phase === "ready" && this.thread.store.storage === storage;
  }

  async refreshStatus(): Promise<void> {
    if (this.isLive && this.hasLoaded) this.takeStatus(await this.request("langgraph/status", {}));
  }

  request<Name extends RequestName>(name: Name, input: RequestInput<Name>): Promise<ResponseBodies[Name]> {
    return this.relay.request(name, input);
  }

  /** For news that matters only while the adapter runs, and that it refuses only once it has ended. */
  notify<Name extends RequestName>(name: Name, input: RequestInput<Name>): void {
    this.request(name, input).catch(() => undefined);
  }

  offerLineDebuggers(): void {
    this.notify("langgraph/lineDebuggers", { debuggers: lineDebuggers() });
  }

  /** With no `threadId`, that child holds its process no longer. */
  setLineStop(debugSession: vscode.DebugSession, threadId?: number): void {
    const others = this.lineStops.filter((stop) => stop.debugSession !== debugSession);
    if (threadId === undefined && others.length === this.lineStops.length) return;
    this.lineStops = threadId === undefined ? others : [...others, { debugSession, threadId }];
    if (this.adapterStatus) this.takeStatus(this.adapterStatus);
  }

  /** While the user writes in a cell, its code is not expected to load. A failure that is being mended stays. */
  setWriting(isWriting: boolean): void {
    if (this.isWriting === isWriting || (isWriting && this.failure)) return;
    this.isWriting = isWriting;
    if (this.adapterStatus?.reloadError) this.takeStatus(this.adapterStatus);
  }

  async reloadWithCalls(): Promise<void> {
    // As in the adapter, it holds even if this load fails.
    this.allowsCalls = true;
    await withProgress("Reloading the graph", this.request("langgraph/reload", { allowCalls: true }));
  }

  async act(action: DebugAction, madeAt: MadeAt = {}): Promise<void> {
    if (this.lineStop && RESUMING_ACTIONS.includes(action)) {
      return this.lineStop.debugSession.customRequest(action, { threadId: this.lineStop.threadId });
    }
    if (action !== "stop") return void (await this.relay.request(action, { ...THREAD, ...madeAt }));
    this.stopping = true;
    await vscode.debug.stopDebugging(this.debugSession);
  }

  close(): void {
    this.presenter.dispose();
    if (this.isLive) this.setState({ phase: "closed", graph: this.graph });
    this.promptBox.close();
  }

  private setState(state: SessionState): void {
    this.state = state;
    this.observer.changed(this);
  }

  /** VS Code's toolbar and keys name no stop, and do not say that a click or a key is a repeat. */
  private fromEditor(request: DebugProtocol.Request): DebugProtocol.Request | undefined {
    if (request.command === "initialize")
      return { ...request, arguments: { ...request.arguments, supportsPrompts: true } };
    if (request.command === "setFunctionBreakpoints")
      return {
        ...request,
        arguments: { breakpoints: this.observer.sendingBreakpoints(request.arguments.breakpoints) },
      };
    if (MOVING_ACTIONS.includes(request.command)) this.presenter.asked();
    if (!RESUMING_ACTIONS.includes(request.command) || !this.adapterStatus) return request;
    const isRepeat = performance.now() - this.resumedAt < REPEAT_MS;
    this.resumedAt = performance.now();
    const { awaitsApproval, isAtEnd, stopId, application } = this.adapterStatus;
    // They cannot be disabled either.
    if (isAtEnd && !application) vscode.window.setStatusBarMessage(NOTHING_TO_RUN, HINT_MS);
    return isRepeat && awaitsApproval ? undefined : { ...request, arguments: { stopId, ...request.arguments } };
  }

  private toEditor(message: AdapterMessage): AdapterMessage | undefined {
    if (isResponse(message)) {
      if (message.command === "launch" || (message.command === "initialize" && !message.success))
        return this.launched(message);
      if (message.command === "stackTrace" && message.success) return this.framesForEditor(message);
      if (message.command === "disconnect") this.close();
      // VS Code shows a failure as a notification, and it may quote a node's name. `body.error` would show it again.
      return message.message ? { ...message, message: plain(message.message), body: undefined } : message;
    }
    if (message.event === "initialized") this.offerLineDebuggers();
    if (message.event === "stopped" && this.isLive) this.presenter.stopped(message.body);
    if (message.event === "continued" && this.isLive) this.presenter.continued();
    if (message.event === "terminated") this.close();
    if (message.event === "output") return { ...message, body: this.outputForEditor(message.body) };
    if (!message.event.startsWith("langgraph/")) return message;
    const event = { name: message.event, body: message.body } as AdapterEvent;
    this.observer.event(this, event);
    if (event.name === "langgraph/status") this.takeStatus(event.body);
    // No status says that the cursor has followed a run, and a stop in the code shows the last status again.
    if (event.name === "langgraph/checkpoint" && this.adapterStatus?.phase === "running")
      this.adapterStatus = { ...this.adapterStatus, cursorId: event.body.id, tipId: event.body.id };
    if (event.name === "langgraph/prompt" && this.isLive) this.promptBox.ask(event.body);
    if (event.name === "langgraph/promptWithdrawn") this.promptBox.close();
    return undefined;
  }

  private outputForEditor(body: DebugProtocol.OutputEvent["body"]): DebugProtocol.OutputEvent["body"] {
    // VS Code shows it as a notification.
    if (body.category === "important") return { ...body, output: plain(body.output) };
    this.output.add(body);
    return this.cells?.takeOutput(body) ?? body;
  }

  private showOutput(): void {
    if (this.adapterStatus?.graph.key === "") this.takeStatus(this.adapterStatus);
  }

  private showPrompt(): void {
    if (this.adapterStatus) this.takeStatus(this.adapterStatus);
    else if (this.state.phase === "loading") this.setState({ ...this.state, prompt: this.promptBox.prompt });
  }

  private takeStatus(status: Status): void {
    this.adapterStatus = status;
    // An application's code also runs outside its graphs.
    const isInCode = this.lineStop && (status.phase === "running" || status.application);
    const inCode = isInCode && { heldInCode: true, description: "Paused in code" };
    const printed = status.graph.key === "" && { output: this.output.text(status.application?.exitCode) };
    const unfinished = this.isWriting && status.reloadError && { reloadError: undefined, notices: [] };
    const { prompt } = this.promptBox;
    const asking = prompt && { prompt, description: "Waiting for your answer" };
    this.cells?.follow(status.code);
    if (this.isLive)
      this.setState({ phase: "ready", status: { ...status, ...inCode, ...printed, ...unfinished, ...asking } });
  }

  private launched(response: DebugProtocol.Response): DebugProtocol.Response {
    if (response.success) {
      this.hasLoaded = true;
      this.refreshStatus().catch(() => this.close());
      return response;
    }
    const message = response.message ?? "";
    const { code, source } = (response.body ?? {}) as { code?: string; source?: SourceLocation };
    if (this.isLive && !this.stopping) this.setState({ phase: "failed", graph: this.graph, message, code, source });
    // The panel shows the failure with its link, so VS Code's modal dialog would say it twice.
    return { ...response, body: { error: { id: 0, format: message, showUser: false } } };
  }

  private framesForEditor(response: DebugProtocol.Response): DebugProtocol.Response {
    const body = response.body as DebugProtocol.StackTraceResponse["body"];
    const frames = body.stackFrames.map((frame) => this.cells?.inCell(frame) ?? frame);
    const top = frames.find(({ id }) => id === TOP_FRAME_ID);
    const stackFrames = this.presenter.present(frames, top);
    if (top && !stackFrames[0]?.source) void this.topFrame.select();
    return { ...response, body: { ...body, stackFrames } };
  }
}
