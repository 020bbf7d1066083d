/** Finds the first difference between a step on record and the same step of today's run. */
import type { DifferenceKind } from "../../protocol/client/replay";
import type { ValuePath } from "../../protocol/client/views";
import { grouped } from "../../protocol/grouped";
import { END } from "../../protocol/names";
import type { Value } from "../../protocol/values";
import type { Mismatch, Tolerance } from "../calls/tolerance";
import { contrastOf, textOf } from "./contrast";
import { otherEffects } from "./effects";
import { found, foundIn, type Found } from "./found";
import type { Step, Task } from "./transcript";

type Pair = [recorded: Task, now: Task];
type Failure = Task["error"];

const errorText = (error: Failure): string => (error ? `${error.name}: ${error.message}` : "");

export class Comparison {
  constructor(
    private readonly tolerance: Tolerance,
    private readonly ignoredKeys: string[],
    /** An application may have asked for approvals in its call, and not in its graph. */
    private readonly knowsApprovals: boolean,
  ) {}

  /** `isCutShort`: today's step was ended by the replay, so only what it had done by then counts. */
  step(recorded: Step, now: Step, around: string[], isCutShort: boolean): Found | undefined {
    const first = this.firstIn(recorded, now, around, isCutShort);
    return first && { inStep: now, ...first };
  }

  private firstIn(recorded: Step, now: Step, around: string[], isCutShort: boolean): Found | undefined {
    const pairs = this.paired(recorded, now);
    const isEither = isCutShort || recorded.stop === "paused";
    const inside = firstOf(pairs, ([old, task]) => this.subgraphs(old, task, [...around, task.node], isEither));
    const asked = recorded.edits ? undefined : firstOf(pairs, (pair) => this.questions(pair, around));
    const early = inside ?? this.approval(recorded, now, around) ?? asked ?? this.results(recorded, now, around);
    if (early || (isEither && !(recorded.state && now.state))) return early;
    return (
      this.errors(recorded, now, pairs, around) ??
      this.stop(recorded, now, pairs, around) ??
      this.state(recorded, now, pairs, around) ??
      this.route(recorded, now, around) ??
      firstOf(pairs, (pair) => otherEffects(pair, around, this.tolerance))
    );
  }

  private paired(recorded: Step, now: Step): Pair[] {
    const left = grouped(recorded.tasks, ({ node }) => node);
    return now.tasks.flatMap((task): Pair[] => {
      const old = left.get(task.node)?.shift();
      return old ? [[old, task]] : [];
    });
  }

  /** Calls that a task makes side by side may begin in any order. One in a tool is not made, as the tool does not run. */
  private subgraphs(recorded: Task, now: Task, path: string[], isCutShort: boolean): Found | undefined {
    const [old, runs] = [recorded.subgraphs ?? [], now.subgraphs ?? []];
    return firstOf(runs, (run, at) => {
      const against = (steps: Step[]): Found | undefined =>
        firstOf(run, (step, index) => steps[index] && this.step(steps[index], step, path, isCutShort && !step.state));
      const likeliest = old[at] ?? old.at(-1);
      const found = likeliest && against(likeliest);
      return found && old.some((steps) => steps !== likeliest && !against(steps)) ? undefined : found;
    });
  }

  private approval(recorded: Step, now: Step, around: string[]): Found | undefined {
    if (!this.knowsApprovals || recorded.waitsForApproval === now.waitsForApproval) return undefined;
    const message = now.waitsForApproval ? "waits for approval, and did not" : "no longer waits for approval";
    const sideOf = ({ waitsForApproval }: Step): string => (waitsForApproval ? "waits for approval" : "runs at once");
    return found("route", around, now.tasks[0], message, sideOf(recorded), sideOf(now));
  }

  private questions([recorded, now]: Pair, around: string[]): Found | undefined {
    if (recorded.subgraphs) return undefined;
    return firstOf(now.questions ?? [], ({ asked }, at) => {
      const old = recorded.questions?.[at]?.asked;
      const mismatch = old !== undefined && asked !== undefined && this.tolerance.mismatch(old, asked);
      return mismatch ? this.worded("state", around, now, "asks another question", mismatch) : undefined;
    });
  }

  /** Of the functional API's calls. */
  private results(recorded: Step, now: Step, around: string[]): Found | undefined {
    const done = ({ tasks }: Step): Task[] => tasks.filter(({ isDynamic, isUnfinished }) => isDynamic && !isUnfinished);
    const left = grouped(done(recorded), ({ node }) => node);
    const resultOf = ({ update = [] }: Task): Value =>
      Object.fromEntries(update.map(([key, value]) => [key.replace("__return__", "result"), value]));
    return firstOf(done(now), (task) => {
      const old = left.get(task.node) ?? [];
      const at = old.findIndex((each) => !this.tolerance.mismatch(resultOf(each), resultOf(task), this.ignores));
      if (at >= 0) return void old.splice(at, 1);
      const mismatch = old[0] && this.tolerance.mismatch(resultOf(old[0]), resultOf(task), this.ignores);
      return mismatch && this.worded("state", around, task, "gives another result", mismatch);
    });
  }

  /** How far the tasks beside a failure get differs from run to run. */
  private errors(recorded: Step, now: Step, pairs: Pair[], around: string[]): Found | undefined {
    const contrast = (task: Task | undefined, old: Failure, error: Failure): Found | undefined => {
      if (this.tolerance.isSameText(errorText(old), errorText(error))) return undefined;
      const message = !old
        ? `throws ${errorText(error)}, and did not throw`
        : error
          ? `throws ${errorText(error)}, and threw ${errorText(old)}`
          : `no longer throws ${errorText(old)}`;
      return found("error", around, task, message, errorText(old), errorText(error));
    };
    const hasEnded = ({ error, isUnfinished }: Task): boolean => error !== undefined || !isUnfinished;
    const ofTask = firstOf(pairs, ([old, task]) =>
      !task.isDynamic && hasEnded(old) && hasEnded(task) ? contrast(task, old.error, task.error) : undefined,
    );
    const failed = ({ tasks }: Step): Task | undefined =>
      tasks.find(({ error, isUnfinished }) => error && isUnfinished);
    if (ofTask || (failed(recorded) && failed(now))) return ofTask;
    return contrast(failed(now) ?? failed(recorded) ?? now.tasks[0], recorded.error, now.error);
  }

  private stop(recorded: Step, now: Step, pairs: Pair[], around: string[]): Found | undefined {
    if (recorded.stop === "error") return undefined;
    return firstOf(pairs, ([old, task]) => {
      const [before, questions] = [old.questions ?? [], task.questions ?? []];
      if (questions.length > before.length) {
        const asked = textOf(questions.at(-1)!.asked);
        return found("route", around, task, "asks a question that is not on record", "", asked);
      }
      // It may have had the questions of a subgraph in a tool, or of another task.
      const mayNotAsk = task.isUnfinished || old.subgraphs || now.tasks.some(({ isDynamic }) => isDynamic);
      if (questions.length === before.length || (mayNotAsk && !(recorded.stop && now.state))) return undefined;
      return found("route", around, task, "no longer asks its question", textOf(before[questions.length]!.asked), "");
    });
  }

  private readonly ignores = (path: ValuePath): boolean =>
    this.ignoredKeys.length > 0 && this.ignoredKeys.includes(path.filter((key) => typeof key === "string").join("."));

  private state(recorded: Step, now: Step, pairs: Pair[], around: string[]): Found | undefined {
    const mismatch = recorded.state && now.state && this.tolerance.mismatch(recorded.state, now.state, this.ignores);
    if (!mismatch) return undefined;
    const written = ({ update = [] }: Task): Value[] =>
      update.flatMap(([key, value]) => (key === mismatch.path[0] ? [value] : []));
    const [, blamed = now.tasks[0]] =
      pairs.find(([old, task]) => this.tolerance.mismatch(written(old), written(task))) ??
      pairs.find(([, task]) => written(task).length > 0) ??
      [];
    return this.worded("state", around, blamed, "leaves other values", mismatch);
  }

  private route(recorded: Step, now: Step, around: string[]): Found | undefined {
    if (!recorded.next || !now.next) return undefined;
    const [old, next] = [recorded.next, now.next].map((names) => (names.length > 0 ? names.toSorted() : [END])) as [
      string[],
      string[],
    ];
    if (old.join("\n") === next.join("\n")) return undefined;
    const ran = now.tasks.filter(({ isDynamic }) => !isDynamic);
    const blamed = ran.find((task, at) => String(task.next) !== String(recorded.tasks[at]?.next)) ?? ran[0];
    const message = `is followed by ${listed(next)}, and was followed by ${listed(old)}`;
    return found("route", around, blamed, message, old.join("\n"), next.join("\n"));
  }

  private worded(
    kind: DifferenceKind,
    around: string[],
    task: Task | undefined,
    what: string,
    mismatch: Mismatch,
  ): Found {
    return foundIn(kind, around, task, what, contrastOf(mismatch, this.tolerance));
  }
}

function listed(names: string[]): string {
  return [...grouped(names, (name) => name)]
    .map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name))
    .join(", ");
}

function firstOf<Item>(items: Item[], look: (item: Item, at: number) => Found | undefined): Found | undefined {
  for (const [at, item] of items.entries()) {
    const seen = look(item, at);
    if (seen) return seen;
  }
  return undefined;
}
