/** A run that is about to start, and what is written before it does. */
import type { TurnSettings } from "../../protocol/client/turns";
import type { GraphShape } from "../../protocol/graph";
import type { RunnerParams } from "../../protocol/runner/methods";
import type { Json, Value } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { shown } from "../../values/forms";
import { hidden, placesIn } from "../credentials/hide";
import { previewOfInput } from "../input";
import { forgetAbandonedGoes, standingAt, standingForRun } from "../long-term-store/standing";
import { letStand } from "../long-term-store/supplied";
import { hasSubgraphs, innermost, isWaitingForUser, openInterrupts, positionIn, type Position } from "../position";
import type { Runner } from "../targets/runner-connection";
import type { Target } from "../targets/target";
import type { TakenReply } from "../tries/taken-reply";
import { executionAt } from "../turn-settings/in-force";
import { prepareResumption, type Resume } from "./executions";
import type { RunPlan } from "./origins";
import type { Mode } from "./stepper";

export interface NewTurn {
  input: Json;
  /** It is a `Value` from a thread's record, and no recent input of the user's. */
  isRecorded?: boolean;
  /** The checkpoint that it follows. */
  base?: CheckpointRecord;
}

export interface PlannedRun {
  runner: Runner;
  mode: Mode;
  /** With their credentials. */
  settings: TurnSettings;
  from: NewTurn | Resume;
  taken?: TakenReply;
  /** For the console, once it has started. */
  warning?: string;
}

export interface Start extends Pick<RunnerParams<"run">, "start"> {
  plan: RunPlan;
  /** The step that it goes on with was under way, and no interrupt has ended that call of the graph. */
  mayTakeOver: boolean;
  /** For the console: what became of the supplied long-term store. */
  storeNews?: string;
}

/** Runs inside the thread's transaction. */
export async function commitStart(
  thread: Thread,
  target: Target,
  { from, settings, taken }: Pick<PlannedRun, "from" | "settings" | "taken">,
): Promise<Start> {
  const { hasCheckpointer } = target.description;
  const isServed = target.project.graphId !== undefined;
  if ("input" in from) {
    const { input, base, isRecorded } = from;
    if (!isRecorded) thread.store.graphData.addInput(thread.graph, thread.key, input);
    thread.setPreview(previewOfInput(isRecorded ? shown(input, thread.values.read) : input));
    const left = positionAfter(thread, base).flatMap(({ execution }) => execution ?? []);
    const abandons = left.some(hasSubgraphs) ? left.map(({ id }) => id) : undefined;
    const turn = { ...turnWith(thread, target, settings), ...(abandons && { abandons }) };
    const plan = { base, left: left[0], turn, resumed: new Map(), ownBudget: true, hasCheckpointer, isServed };
    const storeNews = letStand(thread, () => standingAt(thread, positionAfter(thread, base)));
    const start = isRecorded ? ({ kind: "recorded", value: input } as const) : ({ kind: "input", input } as const);
    return { plan, start, mayTakeOver: false, storeNews };
  }
  const { position, given } = from;
  const { checkpoint, execution } = innermost(position);
  const ownBudget = isWaitingForUser(thread, position);
  const answered = openInterrupts(thread, position).filter(({ id }) => Object.hasOwn(given, id));
  const { executions, answers, path, askedAnew } = await prepareResumption(thread, from, ownBudget);
  const steps = [...executions.values()];
  forgetAbandonedGoes(thread, steps, ownBudget);
  const storeNews = letStand(thread, () => standingForRun(thread, standingAt(thread, position), steps[0]!, steps));
  // Settings that were changed inside one subgraph hold for the steps around it and beside it too.
  const { settingsId } = executionAt(thread, innermost(position));
  for (const resumed of executions.values()) resumed.settingsId = settingsId;
  thread.setPosition({ headId: checkpoint.id, tip: path });
  const turn = thread.turnOf(checkpoint.id);
  if (turn && answered.length > 0) {
    const news = answered.map(({ id, node }) => ({ executionId: path[0]!, node, value: given[id] ?? null }));
    thread.putTurn({ ...turn, answers: [...turn.answers, ...news] });
  }
  const renewsBudget = !execution && (checkpoint.halt === "interruptBefore" || checkpoint.halt === "interruptAfter");
  const breaksStep = position.length > 1 && !ownBudget && !position[0]!.execution?.error;
  return {
    plan: {
      settingsId,
      resumed: executions,
      ownBudget,
      renewsBudget,
      breaksStep,
      askedAnew,
      taken,
      hasCheckpointer,
      isServed,
    },
    start: Object.keys(answers).length > 0 ? { kind: "resume", answers } : { kind: "continue" },
    mayTakeOver: execution !== undefined && !ownBudget && !taken,
    storeNews,
  };
}

/** A turn that follows the step in which the last run stands leaves that step as it is. */
function positionAfter(thread: Thread, base: CheckpointRecord | undefined): Position {
  const tip = positionIn(thread, thread.position.tip ?? []);
  return !base ? [] : tip[0]?.checkpoint.id === base.id ? tip : [{ checkpoint: base }];
}

export function turnWith(thread: Thread, target: Target, settings: TurnSettings): RunPlan["turn"] {
  return {
    settings: hidden(settings, target.secrets),
    places: placesIn(settings),
    shape: thread.addValue(shapeAsValue(target.description.shape)),
    fingerprint: target.fingerprint,
  };
}

/** Without the places of its source, so that it is the same wherever the project lies. */
function shapeAsValue(shape: GraphShape): Value {
  const bare = ({ nodes, ...rest }: GraphShape): GraphShape => ({
    ...rest,
    nodes: nodes.map(({ source, subgraph, ...node }) => ({ ...node, subgraph: subgraph && bare(subgraph) })),
  });
  return { $lg: "shape", meta: bare(shape) as unknown as Json };
}
