/** The writes in which LangGraph keeps a task's error, its open questions, and the answers that it has had. */
import type { Hash, Json } from "../../../protocol/values";
import { isObject } from "../../../values/forms";
import { pathOf } from "../../shapes";
import type { Runner } from "../../targets/runner-connection";
import type { Target } from "../../targets/target";
import type { Gaps } from "./gaps";
import type { ReadState, ReadTask } from "./history";
import type { JsonWriter } from "./json-values";
import type { Runs } from "./runs";
import { namespaceOf } from "./tip";

interface Materials {
  target: Target;
  runner: Runner;
  writer: JsonWriter;
  runs: Runs;
  gaps: Gaps;
}

const PRINTED_ERROR = /^(\w+)\((['"]?)(.*)\2\)$/s;

export async function outcomeWrites(state: ReadState, task: ReadTask, from: Materials): Promise<[string, Hash][]> {
  const { writer, target } = from;
  const writes: [string, Hash][] = [];
  if (task.interrupts.length > 0) writes.push(["__interrupt__", writer.write(task.interrupts)]);
  if (task.error != null) {
    const { name, message } = errorIn(task.error);
    writes.push(["__error__", writer.write({ name, message: target.secrets.hideInError(message) })]);
  }
  const answers = state.liveValues && !task.isFinished && writes.length > 0 ? await answersOf(state, task, from) : [];
  return answers.length > 0 ? [...writes, ["__resume__", writer.write(answers)]] : writes;
}

/** JavaScript's server gives an error's JSON as a text, and Python's its `repr`. */
function errorIn(error: Json): { name: string; message: string } {
  if (isObject(error)) return { name: String(error.name ?? error.error ?? "Error"), message: String(error.message) };
  const [, name, , message] = PRINTED_ERROR.exec(String(error)) ?? [];
  if (name !== undefined) return { name, message: message! };
  try {
    const parsed = JSON.parse(String(error)) as Json;
    if (isObject(parsed)) return errorIn(parsed);
  } catch {
    // It is the message itself.
  }
  return { name: "Error", message: String(error) };
}

/** A node runs from its start again, and gets its earlier answers first. Only the runs that gave them have them. */
async function answersOf(state: ReadState, task: ReadTask, { runs, runner, gaps }: Materials): Promise<Json[]> {
  const given = runs.answersSince(state);
  const namespace = namespaceOf(state.namespace, task);
  const idAfter = async (answered: number): Promise<string> =>
    (await runner.request("interruptId", { namespace, answered })).id;
  const askedIds = task.interrupts.map((asked) => (isObject(asked) ? asked.id : undefined));
  const isAlone = state.tasks.every((other) => other === task || other.interrupts.length === 0);
  const answers: Json[] = [];
  let isUnsure = !given;
  for (const { byId, value } of given ?? []) {
    const answer = byId ? (byId[await idAfter(answers.length)] ?? byId[await idAfter(0)]) : isAlone ? value : undefined;
    if (answer !== undefined) answers.push(answer);
    else if (!byId) isUnsure = true;
  }
  // Otherwise the question is a subgraph's, whose own task gets the answers.
  const ownIds = await Promise.all([0, ...answers].map((_, answered) => idAfter(answered)));
  if (askedIds.length > 0 && !ownIds.some((id) => askedIds.includes(id))) return [];
  if (isUnsure && askedIds.length > 0) gaps.add("unknownAnswers", pathOf(state.graphPath, task.name));
  return task.isSubgraph ? [] : answers;
}
