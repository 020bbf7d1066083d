/** The way that a turn has taken through the graph, for the diagram. */
import type { Trace } from "../../protocol/client/diagram";
import type { NodePath, TaskStatus } from "../../protocol/client/views";
import { END, START } from "../../protocol/names";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { branchOf, innermost, isFinished, pendingAt, turnBack, unedited, wayInside } from "../position";
import { waysOut } from "../run/discoveries";
import { rewound } from "../run/rewinding";
import type { Scene } from "../scene";
import { edgesFrom, graphKeyOf, keyIn, pathOf } from "../shapes";
import { tasksShown } from "./state";

type PlaceOf = (checkpoint: CheckpointRecord, name: string) => string;

/** With `compact`, it has the keys of that diagram's nodes in place of paths. */
export function traceOf(scene: Scene, compact = false): Trace {
  const { thread, position } = scene;
  const placeOf: PlaceOf = (checkpoint, name) =>
    compact ? keyIn(graphKeyOf(checkpoint), name) : pathOf(checkpoint.graphPath, name);
  const visits = new Map<NodePath, number>();
  const edges = new Map<string, Trace["edges"][number]>();
  const visit = (path: NodePath): unknown => visits.set(path, (visits.get(path) ?? 0) + 1);
  const open = openTasks(scene, placeOf);
  const withStatus = (...statuses: TaskStatus[]): NodePath[] => [
    ...new Set(open.filter(({ status }) => statuses.includes(status)).map(({ path }) => path)),
  ];
  const here = position.length > 0 ? innermost(position) : undefined;
  const arrivedBy = here && unedited(thread, here.checkpoint).via;
  const ahead = here ? pendingAt(here).map(({ name }) => name) : [];
  const editsByExecution = new Map<string | undefined, CheckpointRecord>();

  for (const { checkpoint, execution } of turnBack(thread, position)) {
    const at = (name: string): NodePath => placeOf(checkpoint, name);
    const take = (source: string, target: string): void => {
      const ends = JSON.stringify([at(source), at(target)]);
      const edge = edges.get(ends) ?? { source: at(source), target: at(target), count: 0, latest: false };
      edge.count++;
      edge.latest ||= execution?.id === arrivedBy && (ahead.includes(target) || target === END);
      edges.set(ends, edge);
    };
    if (checkpoint.seedId !== undefined) editsByExecution.set(unedited(thread, checkpoint).via, checkpoint);
    if (checkpoint.tasks.length === 0) visit(at(END));
    // An entrypoint has no task for its start.
    if (checkpoint.source === "input") for (const { name } of checkpoint.tasks) if (name !== START) take(START, name);
    const edit = execution && editsByExecution.get(execution.id);
    for (const task of execution?.tasks.filter(isFinished) ?? []) {
      visit(at(task.name));
      if (task.status !== "done") continue;
      const chosen = waysOut(task);
      for (const target of edit ? afterEdit(scene, edit, task.name, chosen) : chosen) take(task.name, target);
    }
  }
  const failed = withStatus("failed");
  const routerFailed = failed.filter((node) =>
    open.every(({ path, status, isRouters }) => path !== node || status !== "failed" || isRouters),
  );
  return {
    visits: Object.fromEntries(visits),
    edges: [...edges.values()],
    pending: withStatus("pending", "cancelled", "failed", "interrupted"),
    running: withStatus("running"),
    failed,
    routerFailed: routerFailed.length > 0 ? routerFailed : undefined,
    interrupted: withStatus("interrupted"),
  };
}

/** Where the run really went from a node, if an edit has since changed the pending nodes that it had `chosen`. */
function afterEdit({ thread, shapes }: Scene, edit: CheckpointRecord, source: string, chosen: string[]): string[] {
  const nextAt = ({ tasks }: CheckpointRecord): string[] => (tasks.length > 0 ? tasks.map(({ name }) => name) : [END]);
  const [before, after] = [nextAt(unedited(thread, edit)), nextAt(edit)];
  const shape = shapes.at(edit.graphPath);
  const declared = shape ? edgesFrom(shape, source).map(({ target }) => target) : [];
  const kept = chosen.filter((target) => after.includes(target) || !before.includes(target));
  const added = after.filter((target) => !before.includes(target) && declared.includes(target));
  return [...new Set([...kept, ...added])];
}

/** The tasks of the position's steps, and of the subgraphs that stand beside it. */
function openTasks(scene: Scene, placeOf: PlaceOf): { path: NodePath; status: TaskStatus; isRouters: boolean }[] {
  const { thread, position } = scene;
  const root = position[0]?.execution;
  const enclosing = position.map(({ checkpoint }) => checkpoint.outer?.taskId);
  const inside = root ? [...wayInside(thread, root)] : [];
  return [...rewound(thread, position), ...inside].flatMap((level) =>
    tasksShown(scene, level).map((task) => ({
      path: placeOf(level.checkpoint, task.name),
      // The node around a stop is at work, but it is the stop that the user should see.
      status: !enclosing.includes(task.id) && scene.isRunning(task) ? "running" : task.status,
      isRouters: task.error?.router !== undefined,
    })),
  );
}

/** The shortest run of steps that repeats at the end of the branch. */
export function cycleAt(thread: Thread, checkpoint: CheckpointRecord): NodePath[] | undefined {
  const steps: string[][] = [];
  for (const { source, nodes, graphPath } of branchOf(thread, checkpoint)) {
    if (source === "input") break;
    if (nodes.length > 0) steps.push([...new Set(nodes)].map((name) => pathOf(graphPath, name)));
  }
  const keys = steps.map((step) => step.join("\n"));
  for (let period = 1; period < keys.length; period++) {
    const compared = keys.slice(period, Math.max(2 * period, period + 4));
    if (compared.every((key, index) => key === keys[index])) return steps.slice(0, period).reverse().flat();
  }
  return undefined;
}
