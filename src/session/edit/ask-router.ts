/** Lets the routers that chose the pending nodes choose again, after an edit. */
import { isDeepStrictEqual } from "node:util";
import { END } from "../../protocol/names";
import type { Value } from "../../protocol/values";
import type { TaskRecord } from "../../store/records";
import { shown } from "../../values/forms";
import { sessionErrors } from "../errors";
import { changedKeys } from "../inspect/changes";
import { unedited } from "../position";
import { callAside, type Aside } from "../run/aside";
import { checkpointOf, type Scene } from "../scene";
import { isSend } from "../sends";
import { branchTo, triggerValue } from "../triggers";
import type { Edit } from "./draft";
import { chosenTask, withDeferredReleased, withWork, workAt } from "./pending";
import { nextText } from "./route";

/** The tasks of the step before whose routers had a say in the pending nodes. */
export function routersOf(scene: Scene): TaskRecord[] {
  const { graphPath } = checkpointOf(scene);
  return tasksBefore(scene).filter(({ name }) => scene.shapes.node(graphPath, name)?.hasRouter);
}

function tasksBefore(scene: Scene): TaskRecord[] {
  const { via } = unedited(scene.thread, checkpointOf(scene));
  return via === undefined
    ? []
    : scene.thread.execution(via).tasks.filter(({ status, dynamic }) => status === "done" && !dynamic);
}

/** The state has been edited since the routers, or the user, chose the pending nodes. */
export function isRouteOutdated(scene: Scene): boolean {
  const { thread } = scene;
  const checkpoint = checkpointOf(scene);
  let chosenAt = checkpoint;
  while (chosenAt.seedId !== undefined && !chosenAt.forced && !chosenAt.routed) {
    chosenAt = thread.checkpoint(chosenAt.restores ?? chosenAt.parentId!);
  }
  return changedKeys(thread.values, chosenAt.state, checkpoint.state).length > 0 && routersOf(scene).length > 0;
}

/** What a plain edge or another node made pending stays so. */
export function routeAgain(aside: Aside): Edit {
  return async (scene, draft) => {
    const { graphPath } = checkpointOf(scene);
    const routers = routersOf(scene);
    const targets = await answersOf(aside, routers);
    const { edges = [] } = scene.shapes.at(graphPath) ?? {};
    const isRouted = (source: TaskRecord, name: string): boolean =>
      routers.includes(source) &&
      !edges.some((edge) => edge.source === source.name && edge.target === name && !edge.conditional);
    const senders = (name: string): TaskRecord[] => tasksBefore(scene).filter(({ targets }) => targets?.includes(name));
    const wasPending = (name: string): boolean =>
      unedited(scene.thread, checkpointOf(scene)).tasks.some((task) => task.name === name);
    const stays = (name: string): boolean =>
      senders(name).length === 0 ? wasPending(name) : senders(name).some((source) => !isRouted(source, name));

    const work = workAt(scene);
    const names = [...new Set(targets.filter((target) => typeof target === "string"))].filter((name) => name !== END);
    const unknown = [...names, ...targets.filter(isSend).map(({ fields }) => String(fields?.node))].find(
      (name) => !scene.shapes.node(graphPath, name),
    );
    if (unknown !== undefined)
      throw sessionErrors.unknownNode(
        unknown,
        scene.shapes.at(graphPath)!.nodes.map(({ name }) => name),
      );
    const isDeferred = (name: string): boolean => !!scene.shapes.node(graphPath, name)?.deferred;
    const nodes = work.nodes.filter(({ name }) => stays(name) || (names.includes(name) && !isDeferred(name)));
    const news = names.filter((name) => !nodes.some((task) => task.name === name));
    nodes.push(...news.filter((name) => !isDeferred(name)).map(chosenTask));

    const replaced = work.sends.filter(({ send }) => !stays(String(send.fields?.node)));
    const sends = work.sends.filter((planned) => !replaced.includes(planned));
    for (const send of targets.filter(isSend)) {
      const index = replaced.findIndex((old) =>
        isDeepStrictEqual(shown(old.send, draft.values.read), shown(send, draft.values.read)),
      );
      sends.push(index < 0 ? { send } : replaced.splice(index, 1)[0]!);
    }

    const { channels, tasks } = withWork(scene, draft, { nodes, sends });
    // A deferred node is no task until the rest has finished, so it has only its channel.
    for (const name of routers.flatMap(({ targets = [] }) => targets)) {
      if (isDeferred(name) && !stays(name)) channels[branchTo(name)] = undefined;
    }
    for (const name of news.filter(isDeferred))
      channels[branchTo(name)] = draft.addValue(triggerValue({ content: null, isReleased: false }));
    const change = withDeferredReleased(scene, draft, { channels, tasks, routed: true });
    return { ...change, summary: `router, ${nextText(change.tasks!.map(({ name }) => name))}` };
  };
}

async function answersOf(aside: Aside, routers: TaskRecord[]): Promise<Value[]> {
  const { graphPath, state } = checkpointOf(aside.scene);
  const answers = new Map<string, Value[]>();
  for (const name of new Set(routers.map((task) => task.name))) {
    const { targets, error } = await callAside(aside, "route", { path: [...graphPath, name], state });
    if (error) throw sessionErrors.routerThrew(name, error);
    answers.set(name, targets);
  }
  return routers.flatMap(({ name }) => answers.get(name)!);
}
