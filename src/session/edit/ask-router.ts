/** Lets the routers that chose the pending nodes choose again, after an edit. */
import { isDeepStrictEqual } from "node:util";
import { END } from "../../protocol/names";
import type { Json, Tagged, Value } from "../../protocol/values";
import type { CheckpointRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { shown } from "../../values/forms";
import { conversationItems } from "../conversation";
import { sessionErrors } from "../errors";
import { changedKeys } from "../inspect/changes";
import { unedited } from "../position";
import { callAside, type Aside } from "../run/aside";
import { checkpointOf, type Scene } from "../scene";
import { isSend } from "../sends";
import { branchTo, isComplete, triggersIn, triggerValue } from "../triggers";
import { within } from "../within";
import { hasNewCall } from "./call-changes";
import type { Edit } from "./draft";
import { chosenTask, withDeferredReleased, withWork, workAt } from "./pending";
import { nextText } from "./route";

/** Other commands wait meanwhile, Reload too. */
const ROUTER_SECONDS = 30;

/** The tasks of the step before whose routers had a say in the pending nodes. */
export function routersOf(scene: Scene): TaskRecord[] {
  const { graphPath } = checkpointOf(scene);
  return tasksBefore(scene).filter(({ name }) => scene.shapes.node(graphPath, name)?.routerTargets);
}

function tasksBefore(scene: Scene): TaskRecord[] {
  const { via } = unedited(scene.thread, checkpointOf(scene));
  const tasks = via === undefined ? [] : scene.thread.execution(via).tasks;
  return tasks.filter(({ status, dynamic }) => status === "done" && !dynamic);
}

/** The state has been edited since the routers, or the user, chose the pending nodes. */
export function isRouteOutdated(scene: Scene): boolean {
  const { thread } = scene;
  const checkpoint = checkpointOf(scene);
  let chosenAt = checkpoint;
  while (chosenAt.seedId !== undefined && !chosenAt.forced && !chosenAt.routed) {
    chosenAt = thread.checkpoint(chosenAt.restores ?? chosenAt.parentId!);
  }
  // Tidying a conversation that has ended is no wish to take it up again, but giving it a call to run is.
  const isTidied = (key: string): boolean =>
    checkpoint.tasks.length === 0 &&
    !!conversationItems(thread.values, chosenAt.state[key]) &&
    !hasNewCall(thread.values, chosenAt.state[key], checkpoint.state[key]);
  return !changedKeys(thread.values, chosenAt.state, checkpoint.state).every(isTidied) && routersOf(scene).length > 0;
}

export function routeAgain(aside: Aside): Edit {
  return async (scene, draft) => {
    const checkpoint = checkpointOf(scene);
    const targets = await answersOf(aside);
    const stays = unroutedTest(scene);
    const isDeferred = (name: string): boolean => !!scene.shapes.node(checkpoint.graphPath, name)?.deferred;
    const names = [...new Set(targets.filter((target) => typeof target === "string"))].filter((name) => name !== END);

    const work = workAt(scene);
    const nodes = work.nodes.filter(({ name }) => stays(name) || (names.includes(name) && !isDeferred(name)));
    const news = names.filter((name) => !nodes.some((task) => task.name === name));
    nodes.push(...news.filter((name) => !isDeferred(name)).map(chosenTask));

    const replaced = work.sends.filter(({ send }) => !stays(nameOfTarget(send)));
    const sends = work.sends.filter((planned) => !replaced.includes(planned));
    const look = (send: Tagged): Json => shown(send, draft.values.read);
    for (const send of targets.filter(isSend)) {
      const index = replaced.findIndex((old) => isDeepStrictEqual(look(old.send), look(send)));
      sends.push(index < 0 ? { send } : replaced.splice(index, 1)[0]!);
    }

    const { channels, tasks } = withWork(scene, draft, { nodes, sends });
    // A deferred node is no task until the rest has finished, so it has only its channel.
    for (const name of waitingAt(scene.thread, checkpoint)) if (!stays(name)) channels[branchTo(name)] = undefined;
    for (const name of news.filter(isDeferred)) {
      channels[branchTo(name)] = draft.addValue(triggerValue({ content: null, isReleased: false }));
    }
    const change = withDeferredReleased(scene, draft, { channels, tasks, routed: true });
    return { ...change, summary: `router, ${nextText(change.tasks!.map(({ name }) => name))}` };
  };
}

/** Says of a node whether something besides the routers led to it: an edge, a `Command`, or an earlier step. */
function unroutedTest(scene: Scene): (name: string) => boolean {
  const { thread, shapes } = scene;
  const { graphPath, parentId } = unedited(thread, checkpointOf(scene));
  const edges = shapes.at(graphPath)?.edges ?? [];
  const waiting = waitingAt(thread, thread.checkpoint(parentId!));
  function leadsTo({ name: source, targets = [] }: TaskRecord, name: string): boolean {
    const { routerTargets = [], openRouter } = shapes.node(graphPath, source) ?? {};
    const declared = edges.filter((edge) => edge.source === source && edge.target === name);
    const isRouters = routerTargets.includes(name) || (openRouter && declared.length === 0);
    return targets.includes(name) && (!isRouters || declared.some(({ conditional }) => !conditional));
  }
  return (name) => waiting.includes(name) || tasksBefore(scene).some((task) => leadsTo(task, name));
}

/** The deferred nodes that wait for the rest of the graph. */
function waitingAt(thread: Thread, checkpoint: CheckpointRecord): string[] {
  const triggers = triggersIn(thread.values, thread.channelsOf(checkpoint));
  return triggers.filter((trigger) => trigger.isReleased === false && isComplete(trigger)).map(({ node }) => node);
}

function nameOfTarget(target: Value): string {
  return String(isSend(target) ? target.fields?.node : target);
}

async function answersOf(aside: Aside): Promise<Value[]> {
  const { graphPath, state } = checkpointOf(aside.scene);
  const routers = routersOf(aside.scene);
  const names = aside.scene.shapes.at(graphPath)!.nodes.map(({ name }) => name);
  const answers = new Map<string, Value[]>();
  for (const name of new Set(routers.map((task) => task.name))) {
    const answer = await within(
      ROUTER_SECONDS * 1000,
      callAside(aside, "route", { path: [...graphPath, name], state }),
    );
    if (!answer) throw sessionErrors.routerHangs(name, ROUTER_SECONDS);
    const { targets, error } = answer;
    if (error) throw sessionErrors.routerThrew(name, error);
    const unknown = targets.map(nameOfTarget).find((target) => !names.includes(target));
    if (unknown !== undefined) throw sessionErrors.unknownNode(unknown, names);
    answers.set(name, targets);
  }
  // A node that several Sends reached has its router called for each.
  return routers.flatMap(({ name }) => answers.get(name)!);
}
