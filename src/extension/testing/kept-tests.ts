/** Kept threads in VS Code's Testing view: Run, Debug and Accept. */
import * as vscode from "vscode";
import { counted } from "../../protocol/counted";
import { errors } from "../errors";
import { confirm, plain } from "../notifications";
import { pick } from "../quick-input";
import { findKeptFiles } from "./kept-files";
import { KeptWatcher } from "./kept-watcher";
import { savedAttributes } from "./saved-launch";
import { KeptTestRun, type TestBench } from "./test-run";
import { TestTree, type KeptTest } from "./test-tree";

const SETTLE_MS = 200;
const MOST_NAMED = 8;

/** A row of the view passes its item, and a failure's button an object that has it. */
export type AcceptSubject = vscode.TestItem | { test: vscode.TestItem };

export class KeptTests {
  /** Not before there is a kept thread, or the Testing view would appear in every project. */
  private shown?: { controller: vscode.TestController; tree: TestTree; profile: vscode.TestRunProfile };
  private readonly differing = new Set<string>();
  private looking = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private readonly watcher = new KeptWatcher(() => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), SETTLE_MS);
  });

  constructor(private readonly bench: TestBench) {}

  register(): vscode.Disposable[] {
    void this.refresh();
    return [
      this.watcher,
      new vscode.Disposable(() => {
        clearTimeout(this.timer);
        this.shown?.controller.dispose();
      }),
    ];
  }

  /** One look at a time, so that an old one cannot have the last word. */
  refresh(): Promise<void> {
    const look = async (): Promise<void> => {
      const files = await findKeptFiles();
      if (files.length > 0) this.shown ??= this.create();
      this.watcher.follow(files);
      this.shown?.tree.show(files);
    };
    return (this.looking = this.looking.then(() => this.bench.attempt(look)));
  }

  async reveal(file: string): Promise<void> {
    const test = this.shown?.tree.all.find(({ uri }) => uri.fsPath === vscode.Uri.file(file).fsPath);
    if (test) await vscode.commands.executeCommand("vscode.revealTestInExplorer", test.item);
    else await vscode.window.showTextDocument(vscode.Uri.file(file));
  }

  /** Of a graph's row, only the threads that differ, as each costs calls. */
  async accept(subjects: AcceptSubject[]): Promise<void> {
    const include = subjects.map((subject) => ("test" in subject ? subject.test : subject));
    const isWanted = ({ item }: KeptTest): boolean =>
      this.differing.has(item.id) || include.some(({ id }) => id === item.id);
    const tests =
      include.length > 0 ? this.tree().chosenBy({ include }).filter(isWanted) : await this.pickOne("accept");
    if (!tests) return;
    if (tests.length === 0) throw errors.nothingDiffers();
    const damaged = tests.find(({ damage }) => damage);
    if (damaged) throw errors.threadsCommand(damaged.damage!);
    const names = [...tests.slice(0, MOST_NAMED).map(({ name }) => name), ...(tests.length > MOST_NAMED ? ["…"] : [])];
    const question = `Record ${tests.length === 1 ? `"${names[0]}"` : counted(tests.length, "thread")} anew, with real calls?`;
    const detail = [
      "Every turn runs again on today's code. Models are called, which may cost money, and tools really run.",
      "What they give replaces what is kept.",
      ...(tests.length > 1 ? [`\n\n${names.join("\n")}`] : []),
    ].join(" ");
    if (!(await confirm(question, detail, "Make Real Calls"))) return;
    await vscode.workspace.saveAll();
    const items = tests.map(({ item }) => item);
    await this.run(new vscode.TestRunRequest(items, undefined, this.shown!.profile), true);
  }

  private create(): NonNullable<KeptTests["shown"]> {
    const controller = vscode.tests.createTestController("langgraph", "LangGraph");
    const { Run, Debug } = vscode.TestRunProfileKind;
    const { bench } = this;
    controller.refreshHandler = () => this.refresh();
    const profile = controller.createRunProfile("Replay", Run, (asked) => bench.attempt(() => this.run(asked)), true);
    controller.createRunProfile("Debug", Debug, (asked) => bench.attempt(() => this.debug(asked)), true);
    return { controller, tree: new TestTree(controller), profile };
  }

  private tree(): TestTree {
    if (!this.shown?.tree.all.length) throw errors.noKeptThreads();
    return this.shown.tree;
  }

  private async run(request: vscode.TestRunRequest, accept = false): Promise<void> {
    if (!vscode.workspace.isTrusted) throw errors.untrusted();
    const tests = this.tree().chosenBy(request);
    const run = this.shown!.controller.createTestRun(request, accept ? "Accept" : "Replay");
    await new KeptTestRun(this.bench, run, this.differing).perform(tests, accept);
  }

  /** The debugger shows one thread. Of several, that is one that differs. */
  private async debug(request: vscode.TestRunRequest): Promise<void> {
    const chosen = this.tree().chosenBy(request);
    const differing = chosen.filter(({ item }) => this.differing.has(item.id));
    const candidates = differing.length > 0 ? differing : chosen;
    const [test] = (candidates.length > 1 ? await this.pickOne("debug", candidates) : candidates) ?? [];
    if (!test) return;
    if (!test.graph) throw errors.threadsCommand(test.damage!);
    await this.bench.launcher.run(test.graph, { ...(await savedAttributes(test.graph)), replay: test.uri.fsPath });
  }

  private async pickOne(verb: string, tests = this.tree().all): Promise<KeptTest[] | undefined> {
    const items = tests.map((test) => ({
      label: plain(test.name),
      description: plain(vscode.workspace.asRelativePath(test.uri)),
      iconPath: new vscode.ThemeIcon(this.differing.has(test.item.id) ? "testing-failed-icon" : "beaker"),
      test,
    }));
    const chosen = await pick(items, { placeHolder: `Choose the kept thread to ${verb}`, matchOnDescription: true });
    return chosen && [chosen.test];
  }
}
