/** Decides at which gates a run stops, holds them, and shows the stops of parallel subgraphs one at a time. */
import { grouped } from "../../protocol/grouped";
import { START } from "../../protocol/names";
import type { HeldCall, Stop } from "../stop";
import { placeIn } from "../task-index";
import { enclosingTasks, isActive, isWithin, type Loop } from "./loop";

export type StepKind = "continue" | "entry" | "pause" | "next" | "stepIn" | "stepOut";

export interface Mode {
  kind: StepKind;
  /** The namespace that the user stepped from. */
  from: string;
}

interface Held {
  loop: Loop;
  /** Without one, the gate is shut only because the run stands still elsewhere. */
  stop?: Stop;
  open(): void;
}

/** How long a stop waits for the subgraphs beside it, so that they show in task order. */
const GATHER_MS = 300;

export class Stepper {
  private held: Held[] = [];
  private shown?: Held;
  private onRelease?: () => void;
  private gathering?: NodeJS.Timeout;

  constructor(
    public mode: Mode,
    private readonly loops: Map<string, Loop>,
    private readonly show: (loop: Loop, stop: Stop) => void,
  ) {}

  get isStopped(): boolean {
    return this.shown !== undefined;
  }

  get shownCall(): HeldCall | undefined {
    return this.shown?.stop?.call;
  }

  /** The shown one too. */
  get heldCalls(): HeldCall[] {
    return this.held.flatMap(({ stop }) => stop?.call ?? []);
  }

  /** A call waits although its task has ended. The run goes no further until it has been shown. */
  get hasLateCall(): boolean {
    return this.held.some(isLate);
  }

  heldAt(checkpointId: string | undefined): Loop | undefined {
    return this.held.find(({ loop }) => loop.checkpointId === checkpointId)?.loop;
  }

  /** The loops at whose gates `stepStop` may give a stop, or the run stands still. Nothing if that is any. */
  namespacesToHold(): string[] | undefined {
    const { kind, from } = this.mode;
    // The task of a call that waits may end without it.
    if (this.heldCalls.length > 0) return undefined;
    if (kind === "continue" && !this.shown) return [];
    const origin = this.loops.get(from);
    if (this.shown || !origin || (kind !== "next" && kind !== "stepOut")) return undefined;
    return [...enclosingTasks(origin).map(({ loop }) => loop.namespace), ...(kind === "next" ? [from] : [])];
  }

  /** The stop that the user's last command asks for at this gate. */
  stepStop(loop: Loop): Stop | undefined {
    const { kind, from } = this.mode;
    if (kind === "continue" || loop.execution!.tasks.every(({ name }) => name === START)) return undefined;
    if (kind === "entry" || kind === "pause") return { reason: kind };
    const origin = this.loops.get(from);
    // Until a resumed run is back in the subgraph, it is on its way there.
    const isAround = origin !== undefined && isWithin(origin, loop.namespace);
    const stops = kind === "stepIn" || (isAround && (kind === "next" || loop.namespace !== from));
    return stops ? { reason: "step" } : undefined;
  }

  /** Resolves when the loop may go on. */
  async pass(loop: Loop, stop: Stop | undefined): Promise<void> {
    if (!stop && !this.shown && !this.hasLateCall) return;
    await new Promise<void>((open) => {
      this.held.push({ loop, stop, open });
      this.review();
    });
  }

  /** Resolves when no stop is shown, and no call is left over. */
  async released(): Promise<void> {
    if (this.shown || this.hasLateCall) await new Promise<void>((resolve) => (this.onRelease = resolve));
  }

  /** Lets one held loop go on. Other stops stay in the queue, but Continue forgets those that a step made. */
  release(loop: Loop, mode: Mode): void {
    const { shown } = this;
    this.mode = mode;
    this.shown = undefined;
    // Many calls may wait in one step, and each has a stop of its own.
    const isMeant = (held: Held): boolean =>
      held.loop === loop && (held === shown || !(held.stop?.call ?? (shown?.loop === loop && shown.stop?.call)));
    const isForgotten = ({ reason }: Stop): boolean =>
      reason === "pause" || (mode.kind === "continue" && reason === "step");
    const staysStill = this.held.some((held) => held !== shown && isLate(held));
    const goesOn = (held: Held): boolean => (held.stop ? isMeant(held) || isForgotten(held.stop) : !staysStill);
    const opened = new Set(this.held.filter(goesOn));
    this.held = this.held.filter((held) => !opened.has(held));
    for (const { open } of opened) open();
    if (!staysStill) this.onRelease?.();
    setImmediate(() => this.review());
  }

  pause(): void {
    this.mode = { kind: "pause", from: "" };
    this.review();
  }

  /** Opens every gate, for a run that is over. */
  dispose(): void {
    clearTimeout(this.gathering);
    this.onRelease?.();
    for (const { open } of this.held.splice(0)) open();
  }

  /** Shows the next stop, if one is due. To be called whenever a task or a loop has ended. */
  review(hasWaited = false): void {
    if (this.shown || this.held.length === 0) return;
    // The task of a call that waited its turn may have been cancelled meanwhile.
    const moot = this.held.filter(({ stop }) => stop?.call?.live.task.status === "cancelled");
    this.held = this.held.filter((held) => !moot.includes(held));
    for (const { open } of moot) open();
    // A step ends in the loop that it began in, however long that takes, unless that loop ends.
    const stepped = this.mode.kind === "continue" ? undefined : this.loops.get(this.mode.from);
    const focus = stepped && isActive(stepped) ? stepped.namespace : "";
    const late = this.held.filter(isLate);
    const due = late.length > 0 ? late : this.held.filter(({ loop, stop }) => stop && isWithin(loop, focus));
    if (due.length === 0) return;
    const first = due.reduce((earliest, held) => (inTaskOrder(held, earliest) < 0 ? held : earliest));
    if (hasWaited || late.length > 0 || first.loop === stepped || this.standsStill(this.loops.get(focus)!)) {
      clearTimeout(this.gathering);
      this.gathering = undefined;
      this.shown = first;
      this.show(first.loop, first.stop!);
    } else {
      this.gathering ??= setTimeout(() => {
        this.gathering = undefined;
        this.review(true);
      }, GATHER_MS);
    }
  }

  private standsStill(focus: Loop): boolean {
    const held = new Set(this.held.flatMap(({ loop, stop }) => (stop?.call ? [] : loop)));
    const calling = new Set(this.heldCalls.map(({ live }) => live.task));
    const byCaller = grouped([...this.loops.values()].filter(isActive), ({ outer }) => outer?.task);
    const isStill = (loop: Loop): boolean => {
      if (held.has(loop)) return true;
      const running = loop.execution?.tasks.filter(({ status }) => status === "pending") ?? [];
      return running.length > 0 && running.every((task) => calling.has(task) || byCaller.get(task)?.some(isStill));
    };
    return isStill(focus);
  }
}

function isLate({ stop }: Held): boolean {
  return stop?.call !== undefined && !["pending", "cancelled"].includes(stop.call.live.task.status);
}

function inTaskOrder(first: Held, second: Held): number {
  const [a, b] = [first, second].map(({ loop, stop }) =>
    [...enclosingTasks(loop), ...(stop?.call ? [stop.call.live] : [])].map(
      ({ execution, task }) => placeIn(execution.tasks, task.id)?.inStep,
    ),
  ) as [number[], number[]];
  const level = a.findIndex((index, depth) => index !== b[depth]);
  return level < 0 ? a.length - b.length : a[level]! - (b[level] ?? -1);
}
