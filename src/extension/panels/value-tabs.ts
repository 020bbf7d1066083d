/** The state in editor tabs: a value that the user applies by saving it, the two sides of a comparison, or an attachment. */
import * as vscode from "vscode";
import { messageOf, UserError } from "../../protocol/errors";
import { isTypedObject, parseTypedJson, typedJsonText } from "../../protocol/typed-json";
import type { Json } from "../../protocol/values";
import type { ValuePath } from "../../protocol/client/views";
import { MOVED_ON, type Comparison } from "../../protocol/webview/messages";
import { errors } from "../errors";
import { EDIT_LANGUAGE, registerEditLanguage } from "./edit-language";
import type { GraphPanel } from "./graph-panel";
import type { Sessions } from "../debug/sessions";

const EDIT_SCHEME = "langgraph-edit";
const VIEW_SCHEME = "langgraph-state";

interface Place {
  checkpointId: string;
  path: ValuePath;
}

interface Tab {
  content: Buffer;
  savedAt: number;
  /** Of an edit: the value that the text is of. */
  of?: Place;
  /** The save under way is not the user's own. */
  isAutoSaving?: boolean;
}

const pretty = (value: Json): Buffer => Buffer.from(`${typedJsonText(value, 2)}\n`);
const fileName = (label: string): string => label.replace(/[\\/\p{C}]/gu, "_");

function parse(text: string): Json {
  try {
    return parseTypedJson(text);
  } catch (error) {
    throw errors.notJson(messageOf(error));
  }
}

/** Only these are sent, so that the keys the user did not touch keep their live objects. */
function changedKeys(before: Json, after: Json): Record<string, Json> {
  if (!isTypedObject(before) || !isTypedObject(after)) throw errors.stateNotObject();
  const dropped = Object.keys(before).find((key) => !Object.hasOwn(after, key));
  if (dropped !== undefined) throw errors.keyDropped(dropped);
  return Object.fromEntries(
    Object.entries(after).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])),
  );
}

/** A file system, because a write that it refuses leaves the tab dirty with the user's draft. */
export class ValueTabs implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  private readonly tabs = new Map<string, Tab>();
  private opened = 0;

  constructor(
    private readonly sessions: Sessions,
    private readonly panel: GraphPanel,
  ) {}

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerFileSystemProvider(EDIT_SCHEME, this, { isCaseSensitive: true }),
      vscode.workspace.registerFileSystemProvider(VIEW_SCHEME, this, { isCaseSensitive: true, isReadonly: true }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.forgetClosed()),
      vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
        const tab = this.tabs.get(document.uri.toString());
        if (tab) tab.isAutoSaving = reason !== vscode.TextDocumentSaveReason.Manual;
      }),
      ...registerEditLanguage(),
    ];
  }

  async edit(path: ValuePath, checkpointId = this.sessions.ready.status.cursorId): Promise<void> {
    const session = this.sessions.ready;
    if (!checkpointId) throw errors.emptyThread();
    const { value } = await session.request("langgraph/value", { checkpointId, path, spelled: true });
    const viewColumn = await this.panel.makeRoom();
    const uri = this.add(EDIT_SCHEME, ["state", ...path, "json"].join("."), pretty(value), { checkpointId, path });
    await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), EDIT_LANGUAGE);
    await vscode.window.showTextDocument(uri, { viewColumn, preview: false });
  }

  async diff({ from, to }: Comparison): Promise<void> {
    const read = async ({ threadId, checkpointId }: Comparison["from"]): Promise<Json> =>
      (await this.sessions.ready.request("langgraph/state", { threadId, checkpointId })).values;
    const [before, after] = await Promise.all([read(from), read(to)]);
    const viewColumn = await this.panel.makeRoom();
    const left = this.add(VIEW_SCHEME, `${from.label}.json`, pretty(before));
    const right = this.add(VIEW_SCHEME, `${to.label}.json`, pretty(after));
    await vscode.commands.executeCommand("vscode.diff", left, right, `${from.label} ↔ ${to.label}`, { viewColumn });
  }

  /** In the viewer that VS Code has for the name's extension. */
  async view(name: string, content: Buffer): Promise<void> {
    const viewColumn = await this.panel.makeRoom();
    await vscode.commands.executeCommand("vscode.open", this.add(VIEW_SCHEME, name, content), { viewColumn });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { content, savedAt } = this.tabAt(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: savedAt, size: content.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.tabAt(uri).content;
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const tab = this.tabAt(uri);
    if (!tab.of) throw vscode.FileSystemError.NoPermissions(uri);
    // The tab's language turns auto save off, but the user can choose another.
    if (tab.isAutoSaving) throw errors.autoSaved();
    const text = new TextDecoder().decode(content);
    const [before, after] = [parse(new TextDecoder().decode(tab.content)), parse(text)];
    if (JSON.stringify(before) !== JSON.stringify(after)) await this.apply(tab.of, before, after);
    Object.assign(tab, { content: Buffer.from(content), savedAt: Date.now() });
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  /** VS Code makes sure of a file's folder before each write. */
  createDirectory(): void {}

  delete(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  private async apply(place: Place, before: Json, after: Json): Promise<void> {
    const session = this.sessions.ready;
    const { checkpointId, path } = place;
    try {
      if (path.length > 0) await session.request("langgraph/setValue", { checkpointId, path, value: after });
      else await session.request("langgraph/edit", { checkpointId, values: changedKeys(before, after) });
    } catch (error) {
      throw error instanceof UserError && error.code === MOVED_ON ? errors.cursorMoved() : error;
    }
    place.checkpointId = (await session.request("langgraph/status", {})).cursorId ?? checkpointId;
  }

  private add(scheme: string, label: string, content: Buffer, of?: Place): vscode.Uri {
    // Not in the query, which the image viewer replaces with one of its own.
    const authority = `${Date.now()}-${this.opened++}`;
    const uri = vscode.Uri.from({ scheme, authority, path: `/${fileName(label)}` });
    this.tabs.set(uri.toString(), { of, content, savedAt: Date.now() });
    return uri;
  }

  private tabAt(uri: vscode.Uri): Tab {
    const tab = this.tabs.get(uri.with({ query: "" }).toString());
    if (!tab) throw vscode.FileSystemError.FileNotFound(uri);
    return tab;
  }

  private forgetClosed(): void {
    const shown = vscode.window.tabGroups.all.flatMap(({ tabs }) =>
      tabs.flatMap(({ input }) => {
        if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
        return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? [input.uri] : [];
      }),
    );
    const loaded = vscode.workspace.textDocuments.map(({ uri }) => uri);
    const kept = new Set([...shown, ...loaded].map(String));
    for (const key of this.tabs.keys()) if (!kept.has(key)) this.tabs.delete(key);
  }
}
