/**
 * Gives the tasks, subgraphs and interrupts in an old checkpoint the ids that today's LangGraph works out for them. The
 * runner has renamed its channels, and a task's id derives from those.
 */
import { currentChannelName, END, START } from "../../protocol/names";
import type { SourceTuple } from "../../protocol/runner/app-threads";
import type { GateTask } from "../../protocol/runner/methods";
import type { JsonObject, Value } from "../../protocol/values";
import { hashesOf } from "../../store/checkpoints";
import type { Values } from "../../store/values";
import { writeBlob } from "../../values/blobs";
import { fieldsOf, isObject } from "../../values/forms";
import { writesByTask } from "../../values/writes";
import { withMembers } from "../edit/members";
import type { Runner } from "../targets/runner-connection";
import { askersAt, handDownInterrupts } from "./old-interrupts";
import { callerOf, NO_TASK } from "./steps";
import type { CopiedCheckpoint, SourceCopy } from "./thread-source";

export const CURRENT_FORMAT = 4;

type Write = SourceTuple["pendingWrites"][number];

/** In place. */
export async function upgradeCopy(copy: SourceCopy, runner: Runner, stored: Values): Promise<void> {
  const old = copy.checkpoints.filter(({ checkpoint }) => checkpoint.v < CURRENT_FORMAT);
  if (old.length === 0) return;
  const values = stored.with(new Map(Object.entries(copy.blobs)));
  const callers = callersByCheckpoint(old);
  const newIds = new Map<string, string>();
  handDownInterrupts(old, values);

  for (const saved of old) {
    const askers = await askersAt(saved, values, runner);
    const owners = ownersOf(saved, callers.get(saved.checkpoint.id) ?? new Map(), askers);
    const namespace = saved.namespace.replace(/(?<=:)[^|]+/g, (id) => newIds.get(id) ?? id);
    if (namespace !== saved.namespace) {
      const { checkpoint, metadata } = saved;
      const tuple = { namespace, checkpoint, metadata, pendingWrites: [] };
      const { tasks } = await runner.request("planTasks", { tuple, blobs: values.closure(hashesOf(tuple)) });
      Object.assign(saved, { namespace, tasks });
    }
    for (const [oldId, owner] of owners) {
      const task = saved.tasks.find(({ name, sendIndex }) => name === owner.name && sendIndex === owner.sendIndex);
      if (task) newIds.set(oldId, task.id);
    }
    saved.pendingWrites = saved.pendingWrites.flatMap(([id, channel, value]): Write[] => {
      // What an unknown task had been answered would go to no question. A call of the functional API has its own id.
      if (!owners.has(id)) return saved.checkpoint.v === 1 && channel === "__resume__" ? [] : [[id, channel, value]];
      return currentChannels(saved, channel).map((current) => [newIds.get(id) ?? id, current, value]);
    });
  }

  /** By a task's namespace: the questions that its subgraphs have open. The newest checkpoint of each comes first. */
  const asked = new Map<string, Value[]>();
  const seen = new Set<string>();
  for (const saved of old.toReversed()) {
    const open: Value[] = [];
    for (const write of saved.pendingWrites.filter(([, channel]) => channel === "__interrupt__")) {
      const task = saved.tasks.find(({ id }) => id === write[0]);
      if (!task) continue;
      const namespace = [saved.namespace, `${task.name}:${task.id}`].filter(Boolean).join("|");
      const answers = saved.pendingWrites.find(([id, channel]) => id === task.id && channel === "__resume__")?.[2];
      const { id } = await runner.request("interruptId", { namespace, answered: values.items(answers)?.length ?? 0 });
      // A subgraph with a memory of its own has one namespace for all of its calls.
      const shared = seen.has(saved.namespace) ? undefined : asked.get(namespace.replace(/:[^|]+|\|\d+(?=\|)/g, ""));
      const listed = values.items(write[2]);
      const interrupts = (listed ?? [write[2]]).map(values.read).map((interrupt, index) => {
        const inner = (asked.get(namespace) ?? shared)?.[index];
        return inner ?? (fieldsOf(interrupt) ? withMembers(interrupt, { id }) : interrupt);
      });
      write[2] = writeBlob(listed ? interrupts : interrupts[0]!, (hash, text) => (copy.blobs[hash] = text));
      open.push(...interrupts);
    }
    const caller = saved.namespace.replace(/\|\d+$/, "");
    if (!seen.has(saved.namespace)) asked.set(caller, [...(asked.get(caller) ?? []), ...open]);
    seen.add(saved.namespace);
  }
}

/** By the id of a checkpoint: the names of its tasks that ran a subgraph, by their ids. */
function callersByCheckpoint(checkpoints: CopiedCheckpoint[]): Map<string, Map<string, string>> {
  const callers = new Map<string, Map<string, string>>();
  for (const { namespace, metadata } of checkpoints) {
    const { name, id } = callerOf(namespace);
    const parents: JsonObject = isObject(metadata.parents) ? metadata.parents : {};
    const [nearest] = Object.keys(parents)
      .filter((outer) => outer !== namespace)
      .sort((a, b) => b.length - a.length);
    if (id === undefined || nearest === undefined) continue;
    const around = String(parents[nearest]);
    callers.set(around, (callers.get(around) ?? new Map<string, string>()).set(id, name));
  }
  return callers;
}

/** The task behind each id on record. One that could be either of two has none, and runs again as in a plain resume. */
function ownersOf(
  saved: CopiedCheckpoint,
  callers: Map<string, string>,
  askers: Map<string, string>,
): Map<string, GateTask> {
  const writes = writesByTask(saved.pendingWrites);
  const ids = new Set([...writes.keys(), ...callers.keys()]);
  ids.delete(NO_TASK);
  const owners = new Map(saved.tasks.filter(({ id }) => ids.has(id)).map((task) => [task.id, task]));
  const unowned = (): string[] => [...ids].filter((id) => !owners.has(id));
  const free = (): GateTask[] => {
    const taken = new Set(owners.values());
    return saved.tasks.filter((task) => !taken.has(task));
  };
  for (const id of unowned()) {
    // A node that finished wrote to the channel of its name.
    const names = [
      callers.get(id),
      askers.get(id),
      ...(writes.get(id) ?? []).map(([channel]) => isNodeChannel(saved, channel) && channel),
    ];
    const [task, ...others] = free().filter(({ name }) => names.includes(name));
    if (task && others.length === 0) owners.set(id, task);
  }
  const isCall = (id: string): boolean => !!writes.get(id)?.some(([channel]) => channel === "__return__");
  const [left, tasks] = [unowned().filter((id) => !isCall(id) && !callers.has(id)), free()];
  if (left.length === 1 && tasks.length === 1) owners.set(left[0]!, tasks[0]!);
  return owners;
}

function isNodeChannel({ shape }: CopiedCheckpoint, channel: string): boolean {
  return channel !== START && !shape.stateKeys.includes(channel) && shape.nodes.some(({ name }) => name === channel);
}

function currentChannels(saved: CopiedCheckpoint, channel: string): string[] {
  if (!isNodeChannel(saved, channel)) return [currentChannelName(channel)];
  const { edges, joins = [] } = saved.shape;
  const isJoined = (target: string): boolean =>
    joins.some((join) => join.endsWith(`:${target}`) && join.split(/[:+]/).slice(1, -1).includes(channel));
  const targets = edges.filter(
    ({ source, target, conditional }) => source === channel && !conditional && target !== END && !isJoined(target),
  );
  return targets.length > 0 ? targets.map(({ target }) => `branch:to:${target}`) : ["__no_writes__"];
}
