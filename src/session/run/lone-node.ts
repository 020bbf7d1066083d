/** Runs one node on the cursor's state, and records nothing. */
import type { RequestArguments, ResponseBodies } from "../../protocol/client/requests";
import { END, START } from "../../protocol/names";
import type { NodeCall } from "../../protocol/runner/methods";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject, shown } from "../../values/forms";
import { sessionErrors } from "../errors";
import { innermost, pendingAt } from "../position";
import { probeErrors } from "../probe-errors";
import type { Scene } from "../scene";
import { pathOf, type Shapes } from "../shapes";
import { callAside, type Aside } from "./aside";

const QUESTION_LENGTH = 200;

export async function runNodeAlone(
  aside: Aside,
  { node, taskId }: RequestArguments<"langgraph/runNode">,
): Promise<ResponseBodies["langgraph/runNode"]> {
  const { scene } = aside;
  const { thread } = scene;
  const { updates, goto, interrupts, error } = await callAside(aside, "runNode", callAt(scene, node, taskId));
  if (error) throw probeErrors.nodeThrew(node, error);
  if (interrupts?.length === 0) throw probeErrors.needsApproval(node);
  if (interrupts) {
    const question = JSON.stringify(shown(interrupts[0] ?? null, thread.values.read));
    throw probeErrors.nodeAsks(
      node,
      question.length > QUESTION_LENGTH ? `${question.slice(0, QUESTION_LENGTH)}…` : question,
    );
  }
  const update = joined(updates.map((part) => shown(part, thread.values.read)));
  return goto.length > 0 ? { update, goto } : { update };
}

function callAt({ shapes, position }: Scene, node: string, taskId: string | undefined): NodeCall {
  if (position.length === 0) throw sessionErrors.emptyThread();
  const nodes = nodesIn(shapes, []);
  const named = (wanted: string): string[] | undefined => nodes.find((path) => pathOf(path) === wanted);
  const path = named(node) ?? named(pathOf(innermost(position).checkpoint.graphPath, node));
  if (!path)
    throw sessionErrors.unknownNode(
      node,
      nodes.map((known) => pathOf(known)),
    );
  const graphPath = path.slice(0, -1);
  if (shapes.at(graphPath)?.bareState) throw probeErrors.entrypoint("Run Node Alone");

  // The node's own graph if the cursor is in it, else the nearest one around it.
  const level = position.findLast(({ checkpoint }) =>
    checkpoint.graphPath.every((name, at) => name === graphPath[at]),
  )!;
  const isOwnGraph = level.checkpoint.graphPath.length === graphPath.length;
  const sends = pendingAt(level).filter(({ name, input }) => isOwnGraph && name === path.at(-1) && input !== undefined);
  const send = sends.find(({ id }) => taskId === undefined || id === taskId);
  if (taskId !== undefined && !send) throw probeErrors.noSend(taskId, node);
  return { path, state: level.checkpoint.state, input: send?.input };
}

/** As lists of names, because a name may have a slash of its own. */
function nodesIn(shapes: Shapes, graphPath: string[]): string[][] {
  const names = (shapes.at(graphPath)?.nodes ?? []).map(({ name }) => name);
  return names
    .filter((name) => name !== START && name !== END)
    .flatMap((name) => [[...graphPath, name], ...nodesIn(shapes, [...graphPath, name])]);
}

/** A tool node gives one update for each `Command` of its tools. Where two have a key, its value is the list of both. */
function joined(updates: Json[]): Json {
  const given = updates.filter((update) => update !== null);
  if (given.length <= 1) return given[0] ?? {};
  if (!given.every(isObject)) return given;
  const all = new Map<string, JsonObject[string]>();
  for (const [key, value] of given.flatMap((update) => Object.entries(update))) {
    all.set(key, all.has(key) ? [all.get(key)!, value].flat() : value);
  }
  return Object.fromEntries(all);
}
