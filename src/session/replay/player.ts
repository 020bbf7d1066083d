/** Runs one thread's turns again, and does at each stop what the user did there. */
import { isDeepStrictEqual } from "node:util";
import type { Launch } from "../../protocol/client/launch";
import type { Json } from "../../protocol/values";
import { hidden, placesIn } from "../credentials/hide";
import { edit } from "../edit/plans";
import type { Planner } from "../plan";
import { awaitsApproval, innermost, isAtEnd, openInterrupts, type Position } from "../position";
import type { Director } from "../run/director";
import { answerAll, step as goOn } from "../run/plans";
import type { Target } from "../targets/target";
import { ALL_CALLS } from "../tries/script";
import type { DueEdit } from "./edits";
import { replayErrors } from "./errors";
import { Judge, type Court, type Ending } from "./judge";
import { Stage } from "./stage";
import { stateBefore, type Step, type Turn } from "./transcript";
import { UserPart } from "./user-part";

export class Player implements Director {
  readonly calls: string[];
  holdsEverywhere = false;
  private readonly stage: Stage;
  private judge!: Judge;
  private user!: UserPart;
  private lastLimit?: string;

  constructor(
    private readonly court: Court,
    target: Target,
    launch: Launch,
  ) {
    this.calls = court.recordsAnew ? [] : ALL_CALLS;
    this.stage = new Stage(court.thread, target, launch, court, this);
  }

  readonly verdictOn: Director["verdictOn"] = (gate, live) => this.judge.verdictOn(gate, live);
  readonly readStore: Director["readStore"] = (read, live) => this.judge.readStore(read, live);
  readonly checkpoint: Director["checkpoint"] = (record) => this.judge.checkpoint(record);

  stopsAt(position: Position): boolean {
    if (position.length === 1 && isAtEnd(position[0]!)) return false;
    return this.user.editsDueAt(position, false).length > 0 || this.user.endsAt(position);
  }

  /** `before` is the turn before it. */
  async play(recorded: Turn, before: Turn | undefined, signal: AbortSignal): Promise<Ending> {
    const turn = withStartEdited(recorded, before, this.court.transcript.origin !== undefined);
    const judge = (this.judge = new Judge(turn, this.court));
    this.user = new UserPart(turn, this.court, judge);
    this.holdsEverywhere = this.user.needsStops;
    const cancel = (): void => judge.end({ problem: signal.reason });
    signal.addEventListener("abort", cancel);
    try {
      signal.throwIfAborted();
      for (
        let next: Planner | undefined = this.beginning(turn);
        next;
        next = judge.ending ? undefined : await this.atStop()
      )
        await Promise.race([this.stage.runUntilStop(next), judge.ended]);
    } finally {
      signal.removeEventListener("abort", cancel);
    }
    const unmade = this.user.stepWithUnmadeEdit;
    const { found, problem = judge.unread ?? (unmade && replayErrors.editNotMade(unmade.step)) } = judge.ending ?? {};
    judge.end({});
    return found ? { found } : { problem };
  }

  close(): Promise<void> {
    return this.stage.session.close();
  }

  private beginning(turn: Turn): Planner {
    const { live, transcript } = this.court;
    return async ({ target, claimedScene }) => {
      const input = live(turn.input ?? {}, "The input") as Json;
      const settings = this.stage.settingsFrom(turn.settings ?? {});
      const runner = await target.freshRunner(settings);
      // An application with no checkpointer begins each call afresh.
      const base = transcript.origin && isAfresh(turn) ? undefined : claimedScene().position[0]?.checkpoint;
      const from = { input, isRecorded: true, base };
      return { do: "run", run: { runner, mode: { kind: "continue", from: "" }, settings, from } };
    };
  }

  /** What goes on from there, if anything does. */
  private async atStop(): Promise<Planner | undefined> {
    const { judge, user, court } = this;
    const { session } = this.stage;
    const { isHeld, stop } = session;
    if (stop!.error) return void judge.failedOffRecord(stop!.error);
    for (const due of user.editsDueAt(session.scene().position, !isHeld)) await this.makeEdit(due);
    const { position } = session.scene();
    const [root, level] = [position[0]!, innermost(position)];
    const finish = (isCutShort: boolean): undefined =>
      void judge.compare(
        root.execution ?? court.thread.execution(root.checkpoint.id),
        undefined,
        isCutShort ? {} : undefined,
      );

    if (level.execution?.error) {
      const isNewLimit = level.checkpoint.halt === "recursionLimit" && this.lastLimit !== level.checkpoint.id;
      this.lastLimit = level.checkpoint.id;
      return isNewLimit && user.goesPastLimitAt(position) ? goOn("continue") : finish(false);
    }
    if (position.length === 1 && isAtEnd(root)) return undefined;
    if (openInterrupts(court.thread, position).length > 0) {
      const answers = user.answersAt(position);
      return Object.keys(answers).length > 0 ? answerAll(answers) : finish(false);
    }
    const goesOn = awaitsApproval(level) ? user.approves(position) : !user.endsAt(position);
    return goesOn ? goOn("continue") : finish(true);
  }

  private async makeEdit(due: DueEdit): Promise<void> {
    const { session } = this.stage;
    const whole = due.edit.settings && this.stage.settingsFrom(due.edit.settings);
    await session.command(
      {},
      edit((scene, draft, { secrets }) => ({
        ...this.user.changeFor(due, scene, draft),
        changedSettings: whole && { settings: hidden(whole, secrets), places: placesIn(whole), kept: [] },
      })),
    );
    if (whole) session.around.settings.remember(session.thread.position.headId!, whole);
  }
}

const isAfresh = ({ input, steps }: Turn): boolean => input !== undefined && steps[0]!.step === 0;

/** An application may begin a turn from a state that no recorded step has left, or in the middle of one. */
function withStartEdited(turn: Turn, before: Turn | undefined, isApplications: boolean): Turn {
  const [first, ...rest] = turn.steps as [Step, ...Step[]];
  const last = before?.steps.at(-1);
  const left = last ? (last.state ?? stateBefore(last)) : {};
  if (!isApplications || isAfresh(turn) || (turn.input !== undefined && isDeepStrictEqual(left, first.start)))
    return turn;
  const edits = [{ state: first.start, next: turn.pending }, ...(first.edits ?? [])];
  return { ...turn, steps: [{ ...first, start: left, edits }, ...rest] };
}
