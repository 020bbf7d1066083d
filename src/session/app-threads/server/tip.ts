/** Where a server's thread stands now: the newest state of its graph, and of each subgraph that is under way. */
import type { Checkpoint } from "@langchain/langgraph-sdk";
import * as z from "zod";
import { messageOf } from "../../../protocol/errors";
import type { Json } from "../../../protocol/values";
import { markOf } from "../thread-source";
import { serverState, type ServerState, type ServerTask } from "./answers";
import { isRefusal, type Connection } from "./connection";

/** By namespace. Unlike those of a history, these states have the finished tasks' writes in their values. */
export type Tip = Map<string, ServerState>;

export function idOf(state: ServerState | undefined): string | undefined {
  return state?.checkpoint?.checkpoint_id ?? undefined;
}

export function namespaceOf(outer: string, { name, id }: Pick<ServerTask, "name" | "id">): string {
  return `${outer && `${outer}|`}${name}:${id}`;
}

/** The SDK's type asks for more, and JavaScript's server refuses the nulls that it would take. */
export function placeOf(namespace: string): Checkpoint | undefined {
  return namespace === "" ? undefined : ({ checkpoint_ns: namespace } as Checkpoint);
}

/** JavaScript's server gives no result for a task that wrote no key of the state. */
export function hasFinished({ next }: ServerState, { name, result, error, interrupts }: ServerTask): boolean {
  return result != null || (!next.includes(name) && error == null && !interrupts?.length);
}

/** An older server refuses a namespace that is not of a subgraph which it knows. */
export function unlessUnknown<Answer>(namespace: string, answer: Promise<Answer>): Promise<Answer | undefined> {
  const isUnknown = (error: unknown): boolean =>
    isRefusal(error, 400, 404) || (isRefusal(error, 500) && /subgraph.* not found/i.test(messageOf(error)));
  return answer.catch((error: unknown) => (namespace !== "" && isUnknown(error) ? undefined : Promise.reject(error)));
}

/** JavaScript's server fails, and names no cause, for a subgraph that was compiled with `checkpointer: false`. */
export function keepsNoCheckpoints(isKnownToServer: boolean | undefined, error: unknown): boolean {
  return !isKnownToServer && isRefusal(error, 500);
}

/**
 * A server fails to give a state whose finished tasks' writes it cannot add, as when two wrote one key. Python's also
 * fails for an empty namespace of a copied thread. The history has neither fault.
 */
async function newestState(server: Connection, threadId: string, namespace: string): Promise<ServerState | undefined> {
  const checkpoint = placeOf(namespace);
  try {
    return await server.ask(serverState, ({ threads }) => threads.getState(threadId, checkpoint));
  } catch (error) {
    if (!isRefusal(error, 400, 422, 500)) throw error;
    return (
      await server.ask(z.array(serverState), ({ threads }) => threads.getHistory(threadId, { limit: 1, checkpoint }))
    )[0];
  }
}

export async function readTip(server: Connection, threadId: string): Promise<Tip> {
  const tip: Tip = new Map();
  async function read(namespace: string, task?: ServerTask): Promise<void> {
    const state = await unlessUnknown(namespace, newestState(server, threadId, namespace)).catch((error: unknown) =>
      task && keepsNoCheckpoints(task.checkpoint != null, error) ? undefined : Promise.reject(error),
    );
    if (!state || idOf(state) === undefined) return;
    // A subgraph with a memory of its own has no task's id in its namespace.
    tip.set(state.checkpoint!.checkpoint_ns ?? namespace, state);
    const open = state.tasks.filter((task) => !hasFinished(state, task));
    await Promise.all(open.map((task) => read(namespaceOf(state.checkpoint!.checkpoint_ns ?? namespace, task), task)));
  }
  await read("");
  return tip;
}

/** It changes when a run or an update adds to the thread. */
export function markOfTip(tip: Tip): string {
  const progress = ({ id, error, interrupts, result }: ServerTask): Json => [
    id,
    error ?? null,
    interrupts ?? [],
    result != null,
  ];
  const states = [...tip.values()].sort((a, b) => (idOf(a)! < idOf(b)! ? -1 : 1));
  return markOf(states.map((state) => [idOf(state), state.tasks.map(progress)]));
}
