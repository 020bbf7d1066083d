/** Where a task sent the run, if there was a choice and its messages do not already say so. */
import { END } from "../../../protocol/names";
import type { GraphShape } from "../../../protocol/graph";
import type { CheckpointRecord, TaskRecord } from "../../../store/records";
import { hookOf } from "../../middleware";
import { nodeOf } from "../../shapes";
import type { NewMessage, Told } from "./state-changes";
import { line, requestsIn } from "./wording";

/** What the prebuilt agents call the node that a tool's result goes back to. */
const MODEL_NODES = ["model", "model_request", "agent", "pre_model_hook"];

export interface Routing {
  shape: GraphShape | undefined;
  /** The checkpoint that the step made. */
  record: CheckpointRecord;
  /** A middleware has asked for a jump. */
  hasJumped: boolean;
}

export function routeText(targets: string[]): string {
  const counts = new Map<string, number>();
  for (const name of targets) counts.set(name, (counts.get(name) ?? 0) + 1);
  return line(`→ ${[...counts].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name)).join(", ") || "end"}`);
}

export function routeOf({ shape, record, hasJumped }: Routing, task: TaskRecord, messages: NewMessage[]): Told[] {
  const node = nodeOf(shape, task.name);
  if (!shape || !node || shape.bareState || task.status !== "done") return [];
  const isAlone = record.nodes.length <= 1;
  // An application's saver may have dropped the writes.
  const targets =
    task.targets?.length || !isAlone ? (task.targets ?? []) : [...new Set(record.tasks.map(({ name }) => name))];
  const edges = shape.edges.filter(({ source }) => source === task.name);
  const isPlain = (name: string): boolean => edges.some(({ target, conditional }) => target === name && !conditional);
  const choices = new Set(edges.filter(({ conditional }) => conditional).map(({ target }) => target));
  const repeated = targets.flatMap((name) => {
    const sent = isAlone ? record.tasks.filter((pending) => pending.name === name) : [];
    return sent.length > 1 ? sent.map(() => name) : name;
  });
  const said = [...(task.goto ?? []), ...(task.routerAnswers ?? [])];
  const isIgnored = said.some((answer) => answer !== END && !targets.includes(answer));
  const isOverruled = task.goto?.includes(END) && targets.length > 0;
  const hadChoice =
    node.openRouter ||
    choices.size > 1 ||
    repeated.length > targets.length ||
    !!task.goto?.length ||
    (choices.size === 1 ? !node.routerTargets || !targets.includes([...choices][0]!) : !targets.every(isPlain));
  if (!hadChoice && !isIgnored) return [];
  const isRoutine = hookOf(task.name)
    ? !hasJumped
    : !task.goto?.length && followsMessages(shape, task, targets, messages);
  if (isRoutine) return [];
  const named = (names: string[]): string =>
    [...new Set(names)].map((name) => (name === END ? "end" : name)).join(", ");
  const answers = task.goto?.length ? `goto ${named(task.goto)} ` : `"${named(said)}" `;
  return [{ kind: "route", text: line((isIgnored || isOverruled ? answers : "") + routeText(repeated)) }];
}

/** A reply with calls goes to the tools, their results go back, and a reply with none ends the run. */
function followsMessages(shape: GraphShape, { name }: TaskRecord, targets: string[], messages: NewMessage[]): boolean {
  const runsTools = (target: string): boolean => nodeOf(shape, target)?.runsTools === true;
  if (runsTools(name)) return targets.length > 0 && targets.every((to) => MODEL_NODES.includes(to) || hookOf(to));
  const reply = messages.findLast(({ type }) => type === "ai");
  if (!reply) return false;
  if (requestsIn(reply.fields).length > 0) return targets.length > 0 && targets.every(runsTools);
  const leadsToTools = shape.edges.some(({ source, target }) => source === name && runsTools(target));
  return leadsToTools && targets.every((to) => hookOf(to));
}
