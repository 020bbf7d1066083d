/** Apply to Source on a server: what its update cannot carry is refused, and what it has written is read back. */
import * as z from "zod";
import type { SourceChange } from "../../../protocol/client/app-threads";
import { END } from "../../../protocol/names";
import type { JsonObject } from "../../../protocol/values";
import type { CheckpointRecord } from "../../../store/records";
import { isObject } from "../../../values/forms";
import { innerExecutions, innermost, isFinished, openInterrupts, tasksAt, unedited } from "../../position";
import { checkpointOf, checkResumable, type Scene } from "../../scene";
import { pathOf } from "../../shapes";
import type { Runner } from "../../targets/runner-connection";
import type { Target } from "../../targets/target";
import { sourceErrors } from "../errors";
import { changeOf } from "../preview";
import {
  serverDrawing,
  serverState,
  updateAnswer,
  type ServerDrawing,
  type ServerTask,
  type ServerThread,
} from "./answers";
import { isRefusal, Refusal, type Connection } from "./connection";
import { serverErrors } from "./errors";
import { valueOfJson } from "./json-values";
import { threadOn } from "./listing";
import { isBusy, keysCommanded } from "./runs";
import { isSame, opened } from "./sameness";
import { hasFinished, idOf, markOfTip, namespaceOf, placeOf, readTip, type Tip } from "./tip";
import { UpdateFinder, type Update } from "./update";

export interface PlannedUpdate {
  change: SourceChange;
  /** Nothing if the server has the cursor's state already. */
  update?: Update;
}

export async function planUpdate(
  scene: Scene,
  server: Connection,
  target: Target,
  runner: Runner,
): Promise<PlannedUpdate> {
  const { thread, shapes } = scene;
  const { found, tip } = await unmoved(scene, server);
  checkResumable(scene);
  const change = changeOf(scene, server.address, (namespace) => idOf(tip.get(namespace)));
  if (change.isEmpty) return { change };
  const cursor = checkpointOf(scene);
  const base = baseOf(scene, tip);
  const shape = shapes.declared(cursor.graphPath);
  if (!shape) throw serverErrors.insideSubgraph(pathOf(cursor.graphPath));
  if (shape.bareState) throw serverErrors.noUpdates();
  const drawing = cursor.outer ? undefined : await drawingOf(server, found);
  const live = tip.get(cursor.namespace)!;
  const unsettled = cursor.outer ? [] : await keysCommanded(server, found, live);
  const update = await UpdateFinder.find({ thread, target, runner, shape, base, cursor, drawing, unsettled });

  const notices = [...change.notices, ...update.notices];
  const asking = live.tasks.filter((task) => task.interrupts?.length && !hasFinished(live, task));
  // Rewound to just before the question, with no edit: closing it is all that the update would do.
  if (asking.length > 0 && cursor.id === base.id) throw serverErrors.dropsQuestion(asking.map(({ name }) => name));
  for (const { name } of asking)
    notices.push(`The open interrupt of "${name}" is closed on the server, as it is not open here.`);
  const hasBegun = (task: ServerTask): boolean =>
    hasFinished(live, task) || tip.has(namespaceOf(cursor.namespace, task));
  for (const { name } of live.tasks
    .filter(hasBegun)
    .filter((task) => cursor.tasks.some(({ name }) => name === task.name)))
    notices.push(`"${name}" starts again on the server, where it had already begun.`);
  return { change: { ...change, notices: [...new Set(notices)] }, update };
}

/**
 * A server has no way to write only if nothing has changed, so this is checked just before, and again after.
 * Gives the id of the checkpoint that the update follows.
 */
export async function sendUpdate(
  scene: Scene,
  server: Connection,
  { values, asNode, thenEnds }: Update,
): Promise<string> {
  const { id } = scene.thread;
  const { namespace } = checkpointOf(scene);
  const base = (await unmoved(scene, server)).tip.get(namespace)!;
  const written: string[] = [];
  async function send(values: JsonObject | null, asNode: string, checkpointId?: string): Promise<void> {
    const options = { values, asNode, checkpointId, checkpoint: placeOf(namespace) };
    const answer = await server.ask(updateAnswer, ({ threads }) => threads.updateState(id, options));
    written.unshift(answer.checkpoint.checkpoint_id);
  }
  let differences: string[];
  try {
    // Without the id, JavaScript's server would add the finished tasks' writes. With it, the thread's own values go stale.
    await send(values, asNode, base.tasks.some((task) => hasFinished(base, task)) ? idOf(base) : undefined);
    if (thenEnds) await send(null, END);
    differences = await readBack(scene, server, Object.keys(values), [...written, idOf(base)!]);
  } catch (error) {
    if (written.length > 0 || !(error instanceof Refusal) || error.status >= 500)
      throw serverErrors.unconfirmed(id, error);
    throw isRefusal(error, 409) ? serverErrors.busy(server.address, id) : error;
  }
  if (differences.length > 0) throw serverErrors.readBackDiffers(id, differences);
  return idOf(base)!;
}

async function unmoved({ thread }: Scene, server: Connection): Promise<{ found: ServerThread; tip: Tip }> {
  const found = await threadOn(server, thread.id);
  if (!found) throw sourceErrors.unknownThread(server.address, thread.id);
  if (await isBusy(server, found)) throw serverErrors.busy(server.address, thread.id);
  const tip = await readTip(server, thread.id);
  if (markOfTip(tip) !== thread.details.sourceMark) throw sourceErrors.movedOn(server.address, thread.id);
  return { found, tip };
}

/** The checkpoint that the update follows. An update starts its graph's step afresh, and leaves the graphs around it alone. */
function baseOf(scene: Scene, tip: Tip): CheckpointRecord {
  const { thread, position } = scene;
  const asking = openInterrupts(thread, position).map(({ node }) => node);
  if (asking.length > 0) throw serverErrors.dropsQuestion([...new Set(asking)]);
  const level = innermost(position);
  const { namespace, graphPath } = level.checkpoint;
  const begun = tasksAt(level).filter(
    (task) =>
      isFinished(task) ||
      task.answered ||
      (level.execution && innerExecutions(thread, level.execution, task.id).length > 0),
  );
  if (begun.length > 0) throw serverErrors.dropsResults([...new Set(begun.map(({ name }) => name))]);

  const isAsOnServer = position.slice(0, -1).every((outer) => {
    const live = tip.get(outer.checkpoint.namespace);
    const finished = (live?.tasks ?? []).filter((task) => hasFinished(live!, task));
    return (
      outer.checkpoint === unedited(thread, outer.checkpoint) &&
      outer.checkpoint.id === idOf(live) &&
      live!.tasks.every((task) => finished.includes(task) || !task.interrupts?.length) &&
      tasksAt(outer).filter(isFinished).length <= finished.length
    );
  });
  const base = thread.checkpoints.get(idOf(tip.get(namespace)) ?? "");
  if (!base || !isAsOnServer) throw serverErrors.insideSubgraph(pathOf(graphPath));
  return base;
}

/** A key need not be good for assistants, and not every graph can be drawn. */
function drawingOf(server: Connection, { metadata }: ServerThread): Promise<ServerDrawing | undefined> {
  const assistant = String(metadata?.assistant_id ?? metadata?.graph_id);
  return server
    .ask(serverDrawing, ({ assistants }) => assistants.getGraph(assistant))
    .catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
}

/** `ids` are those that the newest checkpoints should have. */
async function readBack(scene: Scene, server: Connection, keys: string[], ids: string[]): Promise<string[]> {
  const { thread } = scene;
  const { namespace, state, tasks } = checkpointOf(scene);
  const states = await server.ask(z.array(serverState), ({ threads }) =>
    threads.getHistory(thread.id, { limit: ids.length, checkpoint: placeOf(namespace) }),
  );
  if (
    !isSame(
      ids,
      states.map((each) => idOf(each) ?? null),
    )
  )
    return ["something else wrote to it at the same time"];
  const { values, next } = states[0]!;
  const has = (key: string): boolean =>
    isObject(values) && isSame(opened(thread.values, state[key]), valueOfJson(values[key] ?? null));
  const differences = keys.filter((key) => !has(key)).map((key) => `"${key}" differs there`);
  if (isSame(tasks.map(({ name }) => name).sort(), next.toSorted())) return differences;
  return [...differences, `its next nodes are ${next.join(", ") || "none"}`];
}
