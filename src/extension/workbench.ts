/** The parts of the extension that commands and pages act on, wired to each other. */
import * as vscode from "vscode";
import { commandText } from "../protocol/client/command-text";
import { UserError } from "../protocol/errors";
import type { SourceLocation } from "../protocol/graph";
import { DEBUG_TYPE } from "../protocol/names";
import type { SessionState, ToWebview } from "../protocol/webview/messages";
import { Example } from "./launch/example";
import { ValueTabs } from "./panels/value-tabs";
import { Launcher, OFFERED_TYPE } from "./launch/launcher";
import { offerFullPaths } from "./debug/full-paths";
import { NodeBreakpoints } from "./debug/node-breakpoints";
import { showFailure } from "./notifications";
import { placeOf } from "./places";
import { Screen } from "./panels/screen";
import type { Call } from "./panels/webview-host";
import { Sessions } from "./debug/sessions";
import { KeptTests } from "./testing/kept-tests";
import { ThreadStores } from "./threads/thread-stores";
import { ThreadsView } from "./threads/threads-view";

export class Workbench {
  readonly sessions: Sessions;
  readonly breakpoints: NodeBreakpoints;
  readonly launcher: Launcher;
  readonly screen: Screen;
  readonly valueTabs: ValueTabs;
  readonly stores: ThreadStores;
  readonly threadsView: ThreadsView;
  readonly keptTests: KeptTests = new KeptTests(this);
  private shownPhase: SessionState["phase"] = "none";

  constructor(
    readonly context: vscode.ExtensionContext,
    answer: (call: Call) => Promise<unknown>,
  ) {
    this.screen = new Screen({
      extensionUri: context.extensionUri,
      greeting: () => [{ kind: "session", session: this.sessionState() }, this.breakpointsMessage()],
      answer,
    });
    this.breakpoints = new NodeBreakpoints(context.workspaceState);
    this.sessions = new Sessions(this.cli, this.screen.panel, this.breakpoints);
    this.launcher = new Launcher(this.sessions, context.workspaceState, new Example(context), this.screen.panel);
    this.valueTabs = new ValueTabs(this.sessions, this.screen.panel);
    this.stores = new ThreadStores(this.cli);
    this.threadsView = new ThreadsView(this.sessions, this.stores);
  }

  /** Does work that nobody waits for, and shows its failure. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.report(error);
    }
  }

  async openSource(source: SourceLocation): Promise<void> {
    await this.screen.panel.open(await placeOf(source, this.sessions.current));
  }

  get cli(): string {
    return this.context.asAbsolutePath("dist/cli.js");
  }

  register(): vscode.Disposable[] {
    return [
      this.sessions,
      ...this.screen.register(),
      ...this.valueTabs.register(),
      ...this.threadsView.register(),
      ...this.keptTests.register(),
      vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, this.sessions),
      ...[DEBUG_TYPE, OFFERED_TYPE].map((type) => vscode.debug.registerDebugConfigurationProvider(type, this.launcher)),
      ...this.breakpoints.register(),
      this.breakpoints.onDidChange(() => this.screen.post(this.breakpointsMessage())),
      vscode.debug.onDidChangeBreakpoints((change) =>
        this.attempt(() => offerFullPaths(this.sessions.current, this.breakpoints, change)),
      ),
      this.sessions.onEvent((event) => this.screen.addEvent(event)),
      this.sessions.onDidChange((state) => this.follow(state)),
    ];
  }

  private report(error: unknown): void {
    void showFailure(error, (source) => this.openSource(source));
  }

  /** After a window reload, the last graph counts as closed, so that the pages offer its thread again. */
  private sessionState(): SessionState {
    const { last } = this.launcher;
    const graph = last?.command ? commandText(last.command) : last?.graph;
    return this.sessions.current?.state ?? (graph ? { phase: "closed", graph } : { phase: "none" });
  }

  private breakpointsMessage(): ToWebview {
    const state = this.sessionState();
    return {
      kind: "breakpoints",
      breakpoints: state.phase === "ready" ? this.breakpoints.shownOn(state.status.graph) : [],
    };
  }

  private follow(state: SessionState): void {
    const hasBegun = this.shownPhase !== "loading" && state.phase === "loading";
    const hasLoaded = this.shownPhase === "loading" && state.phase === "ready";
    const hasFailed = this.shownPhase !== "failed" && state.phase === "failed";
    this.shownPhase = state.phase;
    this.launcher.remember();
    this.screen.showSession(state);
    this.screen.graphPage.post(this.breakpointsMessage());
    // Under F5, VS Code has just opened Run and Debug over the side bar.
    if (hasBegun) void this.screen.show();
    // A failure comes at any time, so it does not bring the panel over what the user has turned to.
    if (hasFailed && !this.screen.panel.isVisible) this.report(new UserError("failed", state.message, state.source));
    if (hasLoaded && !state.status.application && this.sessions.ready.debugSession.configuration.input === undefined) {
      this.screen.graphPage.deliver({ kind: "focusComposer" });
    }
  }
}
