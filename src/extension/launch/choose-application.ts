/** Asks which command starts the application. */
import path from "node:path";
import * as vscode from "vscode";
import { applicationsIn, fileAsApplication, PROJECT_FILES, type FoundApplication } from "../../project/applications";
import { commandText, typedCommand } from "../../protocol/client/command-text";
import { plain } from "../notifications";
import { acceptedIn } from "../quick-input";
import { readEach, usersFiles } from "./graphs";

export interface Application {
  command: string[];
  cwd: string;
  env?: Record<string, string>;
}

type Item = vscode.QuickPickItem & { application?: Application };

const GROUPS: Record<FoundApplication["kind"], string> = {
  server: "servers",
  script: "scripts",
  tests: "tests",
  chore: "other scripts",
};

const EDIT = { iconPath: new vscode.ThemeIcon("edit"), tooltip: "Change the Command" };

function rootOf(uri: vscode.Uri): string {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
}

/** The active file's come first in each group. */
async function findApplications(active: vscode.Uri | undefined): Promise<FoundApplication[]> {
  const files = await usersFiles(`**/{${PROJECT_FILES.join()}}`, "**/*.py");
  const found = await readEach(files, (uri, text) => applicationsIn(uri.fsPath, text, rootOf(uri)));
  const all = [...found.values()].flat();
  const own = active && !found.has(active.fsPath) ? fileAsApplication(active.fsPath, rootOf(active)) : undefined;
  const distance = ({ file, cwd, command }: FoundApplication): number =>
    (file === active?.fsPath ? 0 : 1000) + (command.includes("--no-browser") ? 100 : 0) + cwd.split(path.sep).length;
  return [...(own ? [own] : []), ...all].sort((a, b) => distance(a) - distance(b));
}

function itemOf({ command, cwd, env, runs }: Application & { runs?: string }): Item {
  const isRoot = vscode.workspace.workspaceFolders?.length === 1 && rootOf(vscode.Uri.file(cwd)) === cwd;
  const description = [isRoot ? "" : `in ${vscode.workspace.asRelativePath(cwd)}`, runs].filter(Boolean).join(" · ");
  return { label: plain(commandText(command)), description: plain(description), application: { command, cwd, env } };
}

function itemsOf(recent: Application[], found: FoundApplication[]): Item[] {
  const groups = [
    ["recently used", recent] as const,
    ...Object.entries(GROUPS).map(([kind, label]) => [label, found.filter((each) => each.kind === kind)] as const),
  ];
  const listed = new Set<string>();
  const isNew = (key: string): boolean => !listed.has(key) && !!listed.add(key);
  return groups.flatMap(([label, applications]) => {
    const items = applications
      .filter(({ command, cwd }) => isNew(JSON.stringify([command, cwd])))
      .map((each) => ({ ...itemOf(each), buttons: [EDIT] }));
    return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
  });
}

/** What is typed may be a search, and then what it finds stays on top. */
function itemsFor(text: string, offered: Item[], cwd: string): Item[] {
  const typed = typedCommand(text, process.platform === "win32");
  if (typed.command.length === 0) return offered;
  const item = { ...itemOf({ ...typed, cwd }), alwaysShow: true };
  const isSearch = offered.some(({ label, description }) => `${label} ${description}`.includes(text.trim()));
  return isSearch
    ? [...offered, { ...item, label: "$(play) Run what is typed" }]
    : [{ ...item, label: `$(play) ${plain(text)}` }];
}

/** Any command can be typed. One that goes on from an offered one runs in that one's folder. */
export async function chooseApplication(recent: Application[]): Promise<Application | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  const active = document?.uri.scheme === "file" ? document.uri : undefined;
  const root = active ? rootOf(active) : (vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? process.cwd());
  const home = (active && fileAsApplication(active.fsPath, root)?.cwd) ?? root;
  let found: FoundApplication[] = [];
  let edited: Application | undefined;

  const list = vscode.window.createQuickPick<Item>();
  const placeholder = "Choose or type the command that starts your application";
  Object.assign(list, { placeholder, matchOnDescription: true, busy: true });
  const update = (): void => {
    const like = [...recent, ...found].find(({ command }) => list.value.startsWith(commandText(command.slice(0, 4))));
    list.items = itemsFor(list.value, itemsOf(recent, found), (edited ?? like)?.cwd ?? home);
  };
  list.onDidChangeValue(update);
  list.onDidTriggerItemButton(({ item: { application } }) => {
    edited = application;
    list.value = `${commandText(application!.command)} `;
    update();
  });
  update();
  // Reading a large project takes a moment, in which a recent command can already be chosen.
  void findApplications(active).then((all) => {
    [found, list.busy] = [all, false];
    update();
  });
  return (await acceptedIn(list))?.application;
}
