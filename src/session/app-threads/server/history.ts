/** Reads all checkpoints of a server's thread, page by page, with those of the subgraphs that its tasks ran. */
import pLimit from "p-limit";
import * as z from "zod";
import type { GraphShape } from "../../../protocol/graph";
import { END, START } from "../../../protocol/names";
import type { Hash, Json, JsonObject } from "../../../protocol/values";
import { isObject, mapValues } from "../../../values/forms";
import { nodeOf, pathOf } from "../../shapes";
import type { Transfer } from "../../transfers";
import { serverState, type ServerState, type ServerTask } from "./answers";
import { isRefusal, type Connection } from "./connection";
import type { JsonWriter } from "./json-values";
import { hasFinished, idOf, keepsNoCheckpoints, namespaceOf, placeOf, unlessUnknown, type Tip } from "./tip";

const FIRST_PAGE = 20;
const LONGEST_PAGE = 250;
const PAGE_BYTES = 8_000_000;
const REQUESTS_AT_ONCE = 4;
/** A node may call a subgraph unseen. So many of its newest tasks are asked for one, before the rest are taken to have none. */
const TASKS_PROBED = 20;
const REPORTED_EVERY = 100;

export interface ReadTask extends Pick<ServerTask, "id" | "name" | "error"> {
  sendIndex?: number;
  interrupts: Json[];
  isFinished: boolean;
  /** To the state, in order. */
  writes: [key: string, value: Hash][];
  /** The server knows its node as a subgraph. */
  isSubgraph: boolean;
}

export interface ReadState {
  id: string;
  parentId?: string;
  namespace: string;
  graphPath: string[];
  shape: GraphShape;
  ts: string;
  metadata: JsonObject;
  values: Record<string, Hash>;
  /** Of a step that is under way: the values with its finished tasks' writes. */
  liveValues?: Record<string, Hash>;
  tasks: ReadTask[];
  /** It is of a subgraph that is not declared, such as an agent that a tool calls, and has the root's nodes. */
  isSeenThroughRoot?: boolean;
  /** The step before it has no checkpoint, as a run with durability "exit" writes only its last. */
  followsSkippedSteps?: boolean;
}

interface Place extends Pick<ReadState, "namespace" | "graphPath"> {
  shape?: GraphShape;
  /** Only the checkpoints after this one are wanted. */
  afterId?: string;
  isKnownToServer?: boolean;
  /** The task around it waits for an answer. */
  isAsking?: boolean;
}

export class HistoryReader {
  readonly states: ReadState[] = [];
  /** The paths of the nodes whose subgraphs the server cannot show, as it does not know their channels. */
  readonly unreadable = new Set<string>();
  /** Those of the nodes whose subgraphs have a memory of their own that was not read. */
  readonly remembering = new Set<string>();
  private readonly namespaces = new Set<string>();
  /** By a node's path: how many of its tasks were asked for a subgraph, or `Infinity` once one had it. */
  private readonly probes = new Map<string, number>();
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE);
  /** JavaScript's server wants an id where the SDK, and Python's server, have an object. */
  private takesPlainId = false;
  private count = 0;
  private percentage = 0;

  constructor(
    private readonly server: Connection,
    private readonly threadId: string,
    private readonly tip: Tip,
    private readonly writer: JsonWriter,
    private readonly transfer: Transfer,
  ) {}

  async read(root: GraphShape, afterId?: string): Promise<void> {
    await this.readGraph({ namespace: "", graphPath: [], shape: root, afterId });
    this.states.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Says whether the namespace has checkpoints. */
  private async readGraph(place: Place): Promise<boolean> {
    const states = await this.inTurn(() => this.readPages(place));
    const [newest] = states;
    if (!newest || this.namespaces.has(newest.namespace)) return false;
    this.namespaces.add(newest.namespace);
    const byId = new Map(states.map((state) => [state.id, state]));
    const ran = new Set(states.flatMap(({ metadata, parentId }) => (metadata.source === "loop" ? parentId! : [])));
    const hasOwnNodes = states.every(({ tasks }) => tasks.every(({ name }) => nodeOf(place.shape, name)));
    // The server reads a subgraph that it does not know with the root's channels, and finds none of its nodes.
    const showsNodes = [...ran].every((id) => byId.get(id)?.tasks.length !== 0) && states.some(runsNode);
    const isSeenThroughRoot = !place.shape && !place.isKnownToServer;
    const hidesNext = isSeenThroughRoot && place.isAsking && newest.tasks.length === 0;
    if (place.namespace !== "" && (!showsNodes || hidesNext))
      return (this.unreadable.add(pathOf(place.graphPath)), true);
    const shape = place.shape && (hasOwnNodes || place.namespace === "") ? place.shape : shapeSeenIn(states);
    for (const state of states) {
      const { source, step } = state.metadata;
      const followsSkippedSteps =
        source === "loop" && byId.get(state.parentId ?? "")?.metadata.step !== Number(step) - 1;
      this.states.push(Object.assign(state, { shape, isSeenThroughRoot, followsSkippedSteps }));
    }

    const tasks = states.flatMap((state) => state.tasks.map((task) => ({ state, task })));
    for (let start = 0; start < tasks.length; start += TASKS_PROBED) {
      const some = tasks.slice(start, start + TASKS_PROBED);
      await Promise.all(some.map(({ state, task }) => this.readInside(state, task, ran.has(state.id))));
    }
    return true;
  }

  private async readInside(state: ReadState, task: ReadTask, hasRun: boolean): Promise<void> {
    const graphPath = [...state.graphPath, task.name];
    const node = nodeOf(state.shape, task.name);
    const probes = this.probes.get(pathOf(graphPath)) ?? 0;
    const isLikely = task.isSubgraph || node?.subgraph || node?.runsTools || !hasRun || probes === Infinity;
    if (task.name === START || (!isLikely && probes >= TASKS_PROBED)) return;
    this.probes.set(pathOf(graphPath), probes + 1);
    const first = namespaceOf(state.namespace, task);
    // Each further call by one task adds a number.
    for (let call = 0; ; call++) {
      const namespace = call === 0 ? first : `${first}|${call}`;
      const isAsking = task.interrupts.length > 0 && !hasRun;
      const place = { namespace, graphPath, shape: node?.subgraph, isKnownToServer: task.isSubgraph, isAsking };
      if (!(await this.readGraph(place)))
        return call === 0 && probes === 0 && !task.isSubgraph && !this.unreadable.has(pathOf(graphPath))
          ? this.lookForMemory(graphPath)
          : undefined;
      this.probes.set(pathOf(graphPath), Infinity);
      if (node?.subgraph && !node.callsSubgraph) return;
    }
  }

  /** The server finds it by a task only for a subgraph that it knows. Its namespace has the nodes' names alone. */
  private async lookForMemory(graphPath: string[]): Promise<void> {
    const namespace = graphPath.join("|");
    const page = await this.inTurn(() => unlessUnknown(namespace, this.page(namespace, 1, undefined)));
    if (page?.[0]?.checkpoint?.checkpoint_ns === namespace) this.remembering.add(pathOf(graphPath));
  }

  /** Newest first. What a run has added since the tip was read is left out. */
  private async readPages(place: Place): Promise<ReadState[]> {
    const states: ReadState[] = [];
    for (let limit = FIRST_PAGE, before: string | undefined; ;) {
      const { received } = this.server;
      const asked = unlessUnknown(place.namespace, this.page(place.namespace, limit, before));
      const page = (await (before ? asked : asked.catch((error: unknown) => this.passOver(place, error)))) ?? [];
      const wanted = page.filter((state) => idOf(state)! > (place.afterId ?? ""));
      for (const state of wanted) {
        const live = this.tip.get(state.checkpoint?.checkpoint_ns ?? "");
        if (idOf(state)! <= (idOf(live) ?? idOf(state)!)) states.push(this.kept(state, place, live));
      }
      this.report(page, place);
      const oldest = idOf(page.at(-1));
      if (wanted.length < limit || oldest === before) return states;
      before = oldest;
      const fitting = Math.ceil((PAGE_BYTES * page.length) / (this.server.received - received));
      limit = Math.min(LONGEST_PAGE, fitting);
    }
  }

  private passOver({ namespace, graphPath, shape, isKnownToServer }: Place, error: unknown): undefined {
    if (namespace === "" || !shape || !keepsNoCheckpoints(isKnownToServer, error)) throw error;
    this.unreadable.add(pathOf(graphPath));
  }

  private async page(namespace: string, limit: number, beforeId: string | undefined): Promise<ServerState[]> {
    const before = beforeId && (this.takesPlainId ? beforeId : { configurable: { checkpoint_id: beforeId } });
    const checkpoint = placeOf(namespace);
    try {
      return await this.server.ask(z.array(serverState), ({ threads }) =>
        threads.getHistory(this.threadId, { limit, checkpoint, before: before as never }),
      );
    } catch (error) {
      if (typeof before !== "object" || !isRefusal(error, 400, 422)) throw error;
      this.takesPlainId = true;
      return this.page(namespace, limit, beforeId);
    }
  }

  private report(page: ServerState[], { namespace }: Place): void {
    const stepOf = (state: ServerState | undefined): number => Number(state?.metadata?.step ?? -1) + 2;
    const share = 1 - stepOf(page.at(-1)) / stepOf(this.tip.get(""));
    if (namespace === "") this.percentage = Math.max(this.percentage, Math.floor(100 * share));
    const reported = Math.floor(this.count / REPORTED_EVERY);
    this.count += page.length;
    if (Math.floor(this.count / REPORTED_EVERY) > reported)
      this.transfer.report(`Read ${this.count} checkpoints`, this.percentage);
  }

  private kept(state: ServerState, { graphPath, shape }: Place, live: ServerState | undefined): ReadState {
    const now = idOf(live) === idOf(state) ? live : undefined;
    const hashes = (values: Json | undefined): Record<string, Hash> =>
      mapValues(keysIn(values, shape), (value) => this.writer.write(value));
    const taskOf = (task: ServerTask): ReadTask => ({
      id: task.id,
      name: task.name,
      error: task.error,
      sendIndex: task.path?.[0] === "__pregel_push" ? Number(task.path[1]) : undefined,
      interrupts: task.interrupts ?? [],
      isFinished: now ? hasFinished(now, task) : task.result != null,
      writes: Object.entries(keysIn(task.result, shape)).flatMap(([key, value]) =>
        (isObject(value) && Array.isArray(value.$writes) ? value.$writes : [value]).map((each): [string, Hash] => [
          key,
          this.writer.write(each),
        ]),
      ),
      isSubgraph: task.checkpoint != null,
    });
    return {
      id: idOf(state)!,
      parentId: state.parent_checkpoint?.checkpoint_id ?? undefined,
      namespace: state.checkpoint!.checkpoint_ns ?? "",
      graphPath,
      shape: shape!,
      ts: new Date(state.created_at ?? 0).toJSON(),
      metadata: state.metadata ?? {},
      values: hashes(state.values),
      liveValues: now && hashes(now.values),
      tasks: (now ?? state).tasks.map(taskOf),
    };
  }
}

function keysIn(values: Json | undefined, shape: GraphShape | undefined): JsonObject {
  if (!shape?.bareState) return isObject(values) ? values : {};
  return values == null ? {} : { [shape.stateKeys[0]!]: values };
}

function runsNode({ tasks }: ReadState): boolean {
  return tasks.some(({ name }) => name !== START);
}

/** For a subgraph that the code does not declare. */
function shapeSeenIn(states: ReadState[]): GraphShape {
  const names = new Set([START, ...states.flatMap(({ tasks }) => tasks.map(({ name }) => name))]);
  return {
    nodes: [...[...names].map((name) => ({ name, openRouter: true })), { name: END }],
    edges: [],
    stateKeys: [...new Set(states.flatMap(({ values }) => Object.keys(values)))],
  };
}
