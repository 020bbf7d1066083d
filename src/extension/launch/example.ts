/** The walkthrough's example. It brings its own LangGraph and runs on VS Code's Node, so it needs nothing installed. */
import { cp, readFile } from "node:fs/promises";
import path from "node:path";
import type * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { graphOfKey } from "./graphs";

export class Example {
  constructor(private readonly context: vscode.ExtensionContext) {}

  /** A copy that the user may change. Each version has its own, since their packages differ. */
  private get folder(): string {
    return path.join(this.context.globalStorageUri.fsPath, `example-${this.context.extension.packageJSON.version}`);
  }

  async unpack(): Promise<{ graph: FoundGraph; input: unknown }> {
    await cp(this.context.asAbsolutePath("dist/example"), this.folder, { recursive: true, force: false });
    const input: unknown = JSON.parse(
      await readFile(this.context.asAbsolutePath("dist/example/retrieval.input.json"), "utf8"),
    );
    return { graph: { ...graphOfKey("retrieval.ts:graph", this.folder), name: "retrieval" }, input };
  }

  /** The launch attributes that a graph in `cwd` needs because it is the example. */
  attributesFor(cwd: string): object {
    return path.relative(cwd, this.folder) === "" ? { runtimeExecutable: process.execPath } : {};
  }
}
