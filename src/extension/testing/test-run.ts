/** One run in the Testing view: replays the chosen threads, a graph at a time, and shows each result. */
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import type { ReplayResult } from "../../protocol/client/replay";
import { messageOf, UserError } from "../../protocol/errors";
import type { SourceLocation } from "../../protocol/graph";
import { asText } from "../../protocol/visible-text";
import type { Launcher } from "../launch/launcher";
import { placeOf } from "../places";
import { runReplay } from "./replay-process";
import { savedAttributes } from "./saved-launch";
import type { KeptTest } from "./test-tree";

/** The manifest offers Accept on a message with this. */
const DIFFERENCE = "langgraph.difference";

/** What tests need of the rest of the extension. */
export interface TestBench {
  cli: string;
  launcher: Launcher;
  attempt(work: () => unknown): Promise<void>;
}

export class KeptTestRun {
  constructor(
    private readonly bench: TestBench,
    private readonly run: vscode.TestRun,
    /** The ids of the items whose last replay found a difference. */
    private readonly differing: Set<string>,
  ) {}

  /** With `accept`, they are recorded anew. */
  async perform(tests: KeptTest[], accept: boolean): Promise<void> {
    const byGraph = new Map<vscode.TestItem | undefined, KeptTest[]>();
    try {
      for (const test of tests) {
        const { item, damage } = test;
        this.run.enqueued(item);
        if (damage) await this.errored(test, damage);
        else byGraph.set(item.parent, [...(byGraph.get(item.parent) ?? []), test]);
      }
      for (const own of byGraph.values()) {
        if (!this.run.token.isCancellationRequested) await this.replay(own[0]!.graph!, own, accept);
      }
    } finally {
      this.run.end();
    }
  }

  private async replay(graph: FoundGraph, tests: KeptTest[], accept: boolean): Promise<void> {
    const { run, bench } = this;
    const waiting = new Map(tests.map((test) => [test.uri.fsPath, test]));
    const startNext = (): void => [...waiting.values()].slice(0, 1).forEach(({ item }) => run.started(item));
    const shown: Promise<void>[] = [];
    const replayed = (result: ReplayResult): void => {
      const test = waiting.get(result.file ?? "");
      if (!test) return;
      waiting.delete(test.uri.fsPath);
      shown.push(this.show(test, result));
      startNext();
    };
    startNext();
    const listener = { replayed, output: (text: string) => this.write(text) };
    let failure: unknown;
    try {
      const launch = await bench.launcher.attributesFor(graph, await savedAttributes(graph));
      await runReplay(bench.cli, { launch, threads: [...waiting.keys()], accept }, listener, run.token);
    } catch (error) {
      failure = error;
    }
    await Promise.all(shown);
    for (const test of waiting.values()) {
      if (run.token.isCancellationRequested) run.skipped(test.item);
      else await this.errored(test, messageOf(failure), failure instanceof UserError ? failure.source : undefined);
    }
  }

  private async show(test: KeptTest, result: ReplayResult): Promise<void> {
    const { difference, problem, isAccepted, notes = [], durationMs } = result;
    if (problem !== undefined) return this.errored(test, problem);
    if (!difference) {
      this.write(`${[`${test.name}: ${isAccepted ? "recorded anew" : "same"}`, ...notes].join("\n  ")}\n`);
      this.differing.delete(test.item.id);
      return this.run.passed(test.item, durationMs);
    }
    const { turn, step, message, expected, actual, source } = difference;
    const text = `Turn ${turn}, step ${step}: ${message}`;
    this.write(`${test.name}: ${text}\n`);
    const shown = expected === actual ? new vscode.TestMessage(text) : vscode.TestMessage.diff(text, expected, actual);
    shown.contextValue = DIFFERENCE;
    shown.location = await locationOf(test, source);
    this.differing.add(test.item.id);
    this.run.failed(test.item, shown, durationMs);
  }

  private async errored(test: KeptTest, text: string, source?: SourceLocation): Promise<void> {
    this.write(`${test.name}: ${text}\n`);
    const message = new vscode.TestMessage(text);
    message.location = await locationOf(test, source);
    this.differing.delete(test.item.id);
    this.run.errored(test.item, message);
  }

  /** It shows in a terminal, where a graph's text must stay text. */
  private write(text: string): void {
    this.run.appendOutput(asText(text).replace(/\r?\n/g, "\r\n"));
  }
}

async function locationOf({ uri }: KeptTest, source: SourceLocation | undefined): Promise<vscode.Location> {
  return source ? placeOf(source) : new vscode.Location(uri, new vscode.Position(0, 0));
}
