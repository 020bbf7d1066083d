/** Starts graphs, and completes every `langgraph` launch configuration, whoever started it. */
import path from "node:path";
import * as vscode from "vscode";
import { bindingOf } from "../../project/bindings";
import type { FoundGraph } from "../../project/discovery";
import { fileTarget, isNotebook, isPython, placeIn, type GraphPlace } from "../../project/graph-place";
import { commandText } from "../../protocol/client/command-text";
import type { LaunchAttributes } from "../../protocol/client/launch";
import { DEBUG_TYPE } from "../../protocol/names";
import { errors } from "../errors";
import type { Example } from "./example";
import { chooseApplication, type Application } from "./choose-application";
import { chooseGraph } from "./choose-graph";
import { asListed, graphNamedBy, graphOfKey } from "./graphs";
import { openNotebook } from "../notebooks/cells";
import { kernelInterpreter } from "../notebooks/kernel";
import { inform } from "../notifications";
import { KnownServers } from "./known-servers";
import { activeInterpreter } from "./python-extension";
import type { Sessions } from "../debug/sessions";
import { settings } from "../settings";

/** The type that F5 offers without a launch.json. Unlike `DEBUG_TYPE`, it is switched off outside LangGraph projects. */
export const OFFERED_TYPE = "langgraph-offered";

const LAST_LAUNCH = "lastLaunch";
const RECENT_APPLICATIONS = "recentApplications";
const MOST_RECENT = 3;

/** What outlives the window. It leaves out `env` and the like, whose values may be secrets. */
interface LastLaunch {
  name: string;
  /** Of an application, that of the thread in view. */
  graph?: string;
  command?: string[];
  cwd: string;
  storage?: string;
  threadId?: string;
  __cell?: number;
}

function configurationFor({ name, spec, cwd }: FoundGraph): vscode.DebugConfiguration {
  return { type: DEBUG_TYPE, request: "launch", name, graph: spec, cwd };
}

function folderOf(file: string): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
}

/** The Python that the editor has for a graph. Nothing for a graph in another language. */
async function pythonFor(place: GraphPlace | undefined): Promise<{ kernel?: string; active?: string }> {
  if (!place || !(place.installedModule || isPython(place.file))) return {};
  const kernel = isNotebook(place.file) ? await kernelInterpreter(vscode.Uri.file(place.file)) : undefined;
  return kernel ? { kernel } : { active: await activeInterpreter(place.file) };
}

/** What VS Code does before any launch, but for notebooks, whose cells run unsaved. */
async function saveTextFiles(): Promise<void> {
  if (vscode.workspace.getConfiguration("debug").get("saveBeforeStart") === "none") return;
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
  await Promise.all(unsaved.map(async (document) => document.save()));
}

export class Launcher implements vscode.DebugConfigurationProvider {
  readonly servers: KnownServers;

  constructor(
    private readonly sessions: Sessions,
    private readonly memory: vscode.Memento,
    private readonly example: Example,
    private readonly panel: { show(): void },
  ) {
    this.servers = new KnownServers(memory);
  }

  get last(): LastLaunch | undefined {
    return this.memory.get(LAST_LAUNCH);
  }

  /** Keeps the current session's graph and thread, to offer them again. */
  remember(): void {
    const { debugSession, state, cells } = this.sessions.current ?? {};
    if (!debugSession || (state?.phase !== "loading" && state?.phase !== "ready")) return;
    const { name, graph, command, cwd, storage, threadId } = debugSession.configuration;
    const shown = state.phase === "ready" ? state.status : undefined;
    // An application's calls may come by the hundred.
    if (command && shown?.phase === "running") return;
    const thread = { graph: graph ?? (shown?.graph.key || undefined), threadId: shown?.threadId ?? threadId };
    const launch = { name, command, cwd, storage, ...thread, __cell: cells?.binding?.cell };
    if (JSON.stringify(launch) !== JSON.stringify(this.last)) void this.memory.update(LAST_LAUNCH, launch);
  }

  /** Without a graph, it asks for one. Where there is none it offers the example, or with `orExample` runs that. */
  async runChosen(graph?: FoundGraph, orExample = false): Promise<void> {
    const chosen = graph ?? (await chooseGraph());
    if (chosen) return this.run(asListed(chosen));
    if (chosen === undefined) return;
    if (orExample || (await inform(errors.noGraph().message, "Run the Example"))) await this.runExample();
  }

  async run(graph: FoundGraph | Promise<FoundGraph>, attributes: object = {}): Promise<void> {
    // First of all: an input that is typed while the session starts would land in the source.
    if (vscode.workspace.isTrusted) this.panel.show();
    const [found] = await Promise.all([graph, this.stopCurrent()]);
    await this.start({ ...configurationFor(found), ...attributes });
  }

  /** The attributes that a launch of the graph would have. */
  async attributesFor(graph: FoundGraph, given: object): Promise<LaunchAttributes> {
    const completed = await this.completed(folderOf(graph.cwd), { ...configurationFor(graph), ...given });
    return { ...completed, graph: graph.spec };
  }

  async debugApplication(): Promise<void> {
    const recent = this.memory.get<Application[]>(RECENT_APPLICATIONS, []);
    const chosen = await chooseApplication(recent);
    if (!chosen) return;
    const { command, cwd, env = {} } = chosen;
    // A variable may be a secret, and the command would not do without it.
    if (Object.keys(env).length === 0) {
      const others = recent.filter((other) => other.cwd !== cwd || commandText(other.command) !== commandText(command));
      void this.memory.update(RECENT_APPLICATIONS, [{ command, cwd }, ...others].slice(0, MOST_RECENT));
    }
    if (vscode.workspace.isTrusted) this.panel.show();
    await this.stopCurrent();
    await this.start({ type: DEBUG_TYPE, request: "launch", name: commandText(command), ...chosen });
  }

  /** Starts the last application again, or else opens the last graph. */
  async runAgain(): Promise<void> {
    const { last } = this;
    if (!last?.command) return this.reopen();
    const { name, command, cwd, storage } = last;
    const used = this.saved(last) ?? this.sessions.current?.debugSession.configuration;
    await this.stopCurrent();
    await this.start({ name, command, storage, ...used, cwd, type: DEBUG_TYPE, request: "launch" });
  }

  async runExample(): Promise<void> {
    const { graph, input } = await this.example.unpack();
    await this.run(graph, { input });
  }

  /** Opens the last graph on its thread, where nothing runs until the user says so. */
  async reopen(attributes: object = {}): Promise<void> {
    const { last } = this;
    if (!last?.graph) return this.runChosen();
    if (last.command)
      return this.run(graphOfKey(last.graph, last.cwd), { threadId: last.threadId, storage: last.storage });
    const saved = this.saved(last);
    const { state, debugSession, cells } = this.sessions.current ?? {};
    const __cell = (await cells?.binding?.find()) ?? last.__cell;
    const used: Partial<vscode.DebugConfiguration> = saved ?? debugSession?.configuration ?? {};
    const { input, importFrom, replay, runtimeExecutable, allowCallsAtLoad, trace, ...kept } = used;
    // Leave to make calls ends with the session that it was given in.
    const allowsCalls = saved?.allowCallsAtLoad || (state?.phase !== "closed" && this.sessions.current?.allowsCalls);
    // The user may have chosen another interpreter or kernel since, as the cure for a failure.
    const runtime = kept.__isEditorsRuntime ? {} : { runtimeExecutable };
    // A launch that failed has not used its input yet.
    const unused = state?.phase === "failed" && !this.sessions.current?.hasLoaded ? { input, importFrom, replay } : {};
    await this.stopCurrent();
    await this.start({
      ...kept,
      ...runtime,
      allowCallsAtLoad: allowsCalls,
      trace: saved?.trace,
      ...unused,
      ...last,
      __cell,
      ...attributes,
      type: DEBUG_TYPE,
      request: "launch",
    });
  }

  async resolveDebugConfiguration(
    _folder: vscode.WorkspaceFolder | undefined,
    configuration: vscode.DebugConfiguration,
  ): Promise<vscode.DebugConfiguration | undefined> {
    if (configuration.graph !== undefined || configuration.command !== undefined) return configuration;
    const chosen = await chooseGraph();
    if (chosen === null) throw errors.noGraph();
    const graph = chosen && (await asListed(chosen));
    return graph && { ...configurationFor(graph), ...configuration, type: DEBUG_TYPE, cwd: graph.cwd };
  }

  async resolveDebugConfigurationWithSubstitutedVariables(
    folder: vscode.WorkspaceFolder | undefined,
    configuration: vscode.DebugConfiguration,
  ): Promise<vscode.DebugConfiguration | undefined> {
    if (!(await this.servers.allows(configuration.importFrom, `The launch configuration "${configuration.name}"`)))
      return undefined;
    return this.completed(folder, configuration);
  }

  private async completed(
    folder: vscode.WorkspaceFolder | undefined,
    configuration: vscode.DebugConfiguration,
  ): Promise<vscode.DebugConfiguration> {
    const graph = String(configuration.graph);
    const base = (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath ?? path.dirname(graph);
    const cwd = path.resolve(base, String(configuration.cwd ?? "."));
    const usual = {
      // The Debug Console would take a third of the diagram's height.
      internalConsoleOptions: "neverOpen",
      ...configuration,
      cwd,
      trace: configuration.trace || settings.trace,
    };
    if (configuration.command !== undefined) return { ...usual, __editorsPython: await activeInterpreter(cwd) };
    const place = placeIn(cwd, [], graph) ?? (await graphNamedBy(graph, cwd));
    const notebook = place && isNotebook(place.file) ? place.file : undefined;
    // Its cells have URIs only once the editor has read it.
    if (notebook) await openNotebook(notebook);
    const { name, cell } = bindingOf(place?.exportName ?? "");
    const python = configuration.runtimeExecutable === undefined ? await pythonFor(place) : {};
    // One that has changed since the last try is the user's choice, even over the project's environment.
    const isPythonChosen =
      configuration.__isPythonChosen || (configuration.__editorsPython ?? python.active) !== python.active;
    return {
      streamTokens: settings.streamTokens,
      reuseModelReplies: settings.reuseModelReplies,
      runtimeExecutable: python.kernel ?? (isPythonChosen ? python.active : undefined),
      ...this.example.attributesFor(cwd),
      ...usual,
      __notebook: notebook && { file: notebook, name, cell: configuration.__cell ?? cell },
      __editorsPython: python.active,
      __isPythonChosen: isPythonChosen,
      __isEditorsRuntime: configuration.runtimeExecutable === undefined,
    };
  }

  async provideDebugConfigurations(folder: vscode.WorkspaceFolder | undefined): Promise<vscode.DebugConfiguration[]> {
    const chosen = await chooseGraph();
    const graph = chosen && (await asListed(chosen));
    if (!graph || !folder) return [{ type: DEBUG_TYPE, request: "launch", name: "Run Graph", graph: "${file}" }];
    const below = path.relative(folder.uri.fsPath, graph.cwd).split(path.sep);
    return [{ ...configurationFor(graph), cwd: path.posix.join("${workspaceFolder}", ...below) }];
  }

  /** Its configuration in launch.json. */
  private saved(launch: LastLaunch): vscode.DebugConfiguration | undefined {
    return vscode.workspace
      .getConfiguration("launch", folderOf(launch.cwd))
      .get<vscode.DebugConfiguration[]>("configurations")
      ?.find(({ type, name }) => type === DEBUG_TYPE && name === launch.name);
  }

  private async stopCurrent(): Promise<void> {
    if (this.sessions.current?.isLive) await this.sessions.current.act("stop");
  }

  /** In an untrusted workspace, VS Code asks for trust and starts nothing without it. */
  private async start(configuration: vscode.DebugConfiguration): Promise<void> {
    const isInNotebook = isNotebook(fileTarget(configuration.cwd, configuration.graph ?? "")?.file ?? "");
    if (isInNotebook) await saveTextFiles();
    const options = { suppressDebugView: true, suppressSaveBeforeStart: isInNotebook };
    await vscode.debug.startDebugging(folderOf(configuration.cwd), configuration, options);
  }
}
