/** Takes the runner's messages for one run: it has them recorded, tells the client of them, and answers the gates. */
import type { Report } from "../../protocol/runner/host-methods";
import type { CheckpointRecord } from "../../store/records";
import { CallGates } from "../calls/call-gates";
import { evaluatorOf } from "../inspect/evaluate";
import { noteWritesIn } from "../long-term-store/in-memory";
import type { HostHandlers, Runner } from "../targets/runner-connection";
import type { RunContext } from "./context";
import { Differences } from "./differences";
import { FindingNews } from "./finding-news";
import { Gates } from "./gates";
import type { HoldNews } from "./holds";
import type { Journal } from "./journal";
import type { RunPlan } from "./origins";
import type { Recorder } from "./recorder";
import type { Stepper } from "./stepper";
import type { TaskNews } from "./task-news";
import type { Timing } from "./timing";

/** The run's own parts, which it steers too. */
interface RunParts {
  runner: Runner;
  plan: RunPlan;
  recorder: Recorder;
  journal: Journal;
  stepper: Stepper;
  news: TaskNews;
  timing: Timing;
  holds: HoldNews;
}

interface ReceivingRun {
  isOver(): boolean;
  moveTip(tip: string[]): void;
  /** The checkpoint is on disk. */
  reached(record: CheckpointRecord): void;
  recorded(): void;
  fail(failure: unknown): void;
}

export class Reception {
  readonly calls: CallGates;
  private readonly gates: Gates;
  private readonly findings: FindingNews;
  private readonly differences: Differences;

  constructor(
    private readonly context: RunContext,
    private readonly parts: RunParts,
    private readonly run: ReceivingRun,
  ) {
    const { runner, plan, recorder, journal, timing } = parts;
    this.findings = new FindingNews([...plan.resumed.values()], context.emit);
    this.differences = new Differences(context.target, context.emit);
    this.calls = new CallGates({
      ...context,
      recorder,
      journal,
      timing,
      taken: plan.taken,
      evaluate: evaluatorOf(context.thread, context, () => runner),
      hold: (call, stop) => this.gates.holdAtCall(call, stop),
    });
    this.gates = new Gates(
      { ...context, ...parts, isObserved: plan.observed !== undefined },
      { ...run, announceCheckpoint: (record) => this.announceCheckpoint(record) },
    );
  }

  handlers(): HostHandlers {
    const { journal, recorder } = this.parts;
    return {
      report: (report) => this.record(report),
      getCheckpoint: (params) => journal.write(() => recorder.origins.get(params)),
      listCheckpoints: (params) => journal.write(() => recorder.origins.list(params)),
      readStore: ({ read }) =>
        journal.write(() => this.context.director!.readStore(read, recorder.tasks.get(read.taskId ?? ""))),
      gate: ({ gate }) => this.answered(this.gates.holdBeforeStep(gate)),
      taskGate: ({ gate }) => this.answered(this.gates.holdBeforeTask(gate)),
      callGate: ({ gate }) => this.answered(this.calls.verdictOn(gate)),
    };
  }

  private record(report: Report): void {
    const { plan, journal, recorder, news, stepper } = this.parts;
    journal.add(async () => {
      await recorder.record(report);
      const announceTasks = news.reported(report);
      const { gate, taskGate } = report;
      const announceStart = gate ? this.gates.notePassed(gate) : taskGate && this.gates.notePassedTask(taskGate);
      return () => {
        if (!plan.observed) this.differences.reported(report);
        noteWritesIn(report, this.context.target.description);
        plan.taken?.reported(report);
        announceTasks();
        this.announceFaults(report);
        announceStart?.();
        this.run.recorded();
        stepper.review();
      };
    });
  }

  /** A failure is told to the user directly: inside a subgraph, the graph's own code could catch it. */
  private async answered<Answer>(waiting: Promise<Answer>): Promise<Answer> {
    try {
      const answer = await waiting;
      // A resumed run may be back in the loop that it steps from, and a line debugger may have come or gone.
      void this.parts.holds.update();
      return answer;
    } catch (failure) {
      this.run.fail(failure);
      throw failure;
    }
  }

  private announceCheckpoint(record: CheckpointRecord): void {
    this.run.reached(record);
    this.context.director?.checkpoint(record);
    this.findings.tell(record.id, record.findings);
  }

  private announceFaults(report: Report): void {
    const { recorder, timing } = this.parts;
    this.findings.reported(report, recorder.tasks);
    for (const event of report.events) {
      const failed = event.kind === "taskFinished" && event.status === "failed" && recorder.tasks.get(event.taskId);
      if (failed) timing.noteFailure(failed);
    }
  }
}
