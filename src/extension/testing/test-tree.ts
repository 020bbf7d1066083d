/** The kept threads as the Testing view's items, under their graphs. */
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { whereIs } from "../launch/graphs";
import { plain } from "../notifications";
import type { KeptFile } from "./kept-files";

export interface KeptTest extends KeptFile {
  item: vscode.TestItem;
}

export class TestTree {
  private tests = new Map<string, KeptTest>();

  constructor(private readonly controller: vscode.TestController) {}

  get all(): KeptTest[] {
    return [...this.tests.values()];
  }

  /** An item that stays is the same object, as a run may hold it. A damaged file stays under the graph that it had. */
  show(files: KeptFile[]): void {
    const { items } = this.controller;
    const children = new Map<vscode.TestItem | undefined, vscode.TestItem[]>();
    const tests = files.map((file): [string, KeptTest] => {
      const id = file.uri.toString();
      const parent = file.graph ? this.groupOf(file.graph) : this.tests.get(id)?.item.parent;
      const item = (parent?.children ?? items).get(id) ?? this.controller.createTestItem(id, "", file.uri);
      item.label = plain(file.name);
      item.range = new vscode.Range(0, 0, 0, 0);
      // The row has room for few words, and it stands under the file's name.
      item.error = file.damage?.replace(vscode.workspace.asRelativePath(file.uri), "It");
      children.set(parent, [...(children.get(parent) ?? []), item]);
      return [id, { ...file, item }];
    });
    for (const [group, own] of children) group?.children.replace(own);
    items.replace([...children].flatMap(([group, own]) => group ?? own));
    this.tests = new Map(tests);
  }

  /** Without `include`, all. */
  chosenBy({ include, exclude = [] }: Pick<Partial<vscode.TestRunRequest>, "include" | "exclude">): KeptTest[] {
    const isAmong = (among: readonly vscode.TestItem[], { item }: KeptTest): boolean =>
      among.some(({ id }) => id === item.id || id === item.parent?.id);
    return this.all.filter((test) => (!include || isAmong(include, test)) && !isAmong(exclude, test));
  }

  /** It has no `uri`, which would put a test's buttons and results into the graph's source. */
  private groupOf(graph: FoundGraph): vscode.TestItem {
    const id = JSON.stringify([graph.cwd, graph.spec]);
    const group = this.controller.items.get(id) ?? this.controller.createTestItem(id, plain(graph.name));
    group.description = whereIs(graph);
    this.controller.items.add(group);
    return group;
  }
}
