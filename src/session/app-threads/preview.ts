/** Says what Apply to Source would change. */
import { isDeepStrictEqual } from "node:util";
import type { SourceChange } from "../../protocol/client/app-threads";
import type { CheckpointRecord } from "../../store/records";
import { changesBetween } from "../inspect/changes";
import { withDifferences } from "../inspect/differences";
import { lossyKeys } from "../inspect/lossy";
import { innermost, isFinished, openInterrupts, pendingAt, tasksAt, wayBack, type Level } from "../position";
import type { Scene } from "../scene";
import { pathOf } from "../shapes";

export function changeOf(
  { thread, position }: Scene,
  source: string,
  newestId: (namespace: string) => string | undefined,
): SourceChange {
  const inSource = (namespace: string): CheckpointRecord | undefined =>
    thread.checkpoints.get(newestId(namespace) ?? "");
  const changes = position.flatMap(({ checkpoint: { namespace, graphPath, state } }) => {
    const before = inSource(namespace)?.state ?? {};
    const detailed = withDifferences(thread.values, changesBetween(thread.values, before, state), before, state);
    return detailed.map((change) => ({ ...change, key: pathOf(graphPath, change.key) }));
  });
  const names = (level: Level): string[] =>
    pendingAt(level).map(({ name }) => pathOf(level.checkpoint.graphPath, name));
  const { namespace } = innermost(position).checkpoint;
  const counterpart = inSource(namespace) ?? inSource("")!;
  const before = names({ checkpoint: counterpart, execution: thread.lastImportOf(counterpart.id) });
  // By content, as an edit may have been undone, or typed back.
  const contentOf = (level: Level): unknown => [
    thread.channelsOf(level.checkpoint),
    tasksAt(level).map(({ name, status, update, interrupts, answered }) => [
      name,
      status,
      update,
      interrupts,
      answered,
    ]),
  ];
  const isAsInSource = (level: Level): boolean => {
    const checkpoint = inSource(level.checkpoint.namespace);
    return (
      !!checkpoint &&
      isDeepStrictEqual(contentOf(level), contentOf({ checkpoint, execution: thread.lastImportOf(checkpoint.id) }))
    );
  };

  const notices: string[] = [];
  const lossy = position.flatMap(({ checkpoint }) => lossyKeys(thread.values, checkpoint.state));
  for (const { key } of changes.filter((change) => lossy.includes(change.key.split("/").at(-1)!))) {
    notices.push(`"${key}" holds a value that a checkpoint cannot restore. The application will get less of it.`);
  }
  if (position.flatMap(tasksAt).some((task) => task.dynamic && isFinished(task))) {
    notices.push("Tasks of the functional API that had finished in this step will run again in the application.");
  }
  for (const { node } of openInterrupts(thread, position).filter(({ outdated }) => outdated)) {
    notices.push(
      `The question of "${node}" is from before your edit, and the application will show it so. Ask Again first.`,
    );
  }
  const seen = new Set(position.map(({ checkpoint }) => checkpoint.namespace));
  for (const { checkpoint } of wayBack(thread, position)) {
    if (checkpoint.namespace.includes(":") || seen.has(checkpoint.namespace)) continue;
    seen.add(checkpoint.namespace);
    if (checkpoint === inSource(checkpoint.namespace)) continue;
    notices.push(
      `The subgraph "${pathOf(checkpoint.graphPath)}" has a memory of its own, which stays as in the source.`,
    );
  }
  const next = { before, after: names(innermost(position)) };
  return { source, threadId: thread.id, changes, next, notices, isEmpty: position.every(isAsInSource) };
}
