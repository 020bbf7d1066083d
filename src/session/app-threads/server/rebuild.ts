/** Makes checkpoints that LangGraph can resume of a server's states, which have no triggers, versions or `Send` inputs. */
import { isPython } from "../../../project/graph-place";
import { PREVIOUS, START } from "../../../protocol/names";
import type { Hash, Json } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { mapValues } from "../../../values/forms";
import { isSend, SENDS_CHANNEL } from "../../sends";
import { pathOf } from "../../shapes";
import type { Runner } from "../../targets/runner-connection";
import type { Target } from "../../targets/target";
import { branchTo } from "../../triggers";
import { CURRENT_FORMAT } from "../old-formats";
import type { CopiedCheckpoint } from "../thread-source";
import type { Gaps } from "./gaps";
import type { ReadState, ReadTask } from "./history";
import type { JsonWriter } from "./json-values";
import type { LocalCode } from "./local-code";
import { outcomeWrites } from "./outcomes";
import { Routes } from "./routes";
import type { Runs } from "./runs";
import { joinsAfter, successorsOf, triggersOf, triggerValues, waitingAt, type Waiting } from "./waiting";

export interface Materials {
  target: Target;
  runner: Runner;
  values: Values;
  writer: JsonWriter;
  code: LocalCode;
  runs: Runs;
  gaps: Gaps;
  /** Throws once the user has cancelled. */
  checkCancelled(): void;
}

type Write = [channel: string, value: Hash];

export class Rebuilder {
  private readonly byId: Map<string, ReadState>;
  /** By a step's checkpoint: the newest one that its tasks made. */
  private readonly results = new Map<string | undefined, ReadState>();
  private readonly routes: Routes;

  /** `states` are oldest first. */
  constructor(
    private readonly states: ReadState[],
    private readonly from: Materials,
  ) {
    this.routes = new Routes(from);
    this.byId = new Map(states.map((state) => [state.id, state]));
    for (const state of states) if (state.metadata.source === "loop") this.results.set(state.parentId, state);
  }

  async checkpoints(): Promise<CopiedCheckpoint[]> {
    for (const state of this.states.toReversed()) {
      this.from.checkCancelled();
      await this.giveTypes(state);
      await this.routes.findSends(state, this.parentOf(state));
    }
    const waiting = new Map<string | undefined, Waiting>();
    const checkpoints: CopiedCheckpoint[] = [];
    const afterSkipped = new Set<string | undefined>();
    for (const state of this.states) {
      if (afterSkipped.has(state.parentId) || state.followsSkippedSteps) afterSkipped.add(state.id);
      if (state.liveValues && afterSkipped.has(state.id)) this.from.gaps.lookAfterSkippedSteps(state);
      waiting.set(state.id, waitingAt(state, this.parentOf(state), waiting.get(state.parentId)));
      checkpoints.push(await this.checkpointOf(state, waiting.get(state.id)!));
    }
    return checkpoints;
  }

  private parentOf({ parentId = "" }: ReadState): ReadState | undefined {
    return this.byId.get(parentId);
  }

  private async giveTypes(state: ReadState): Promise<void> {
    const { code, gaps, target } = this.from;
    const sent = { ...state.values };
    for (const values of [state.liveValues ?? {}, state.values]) {
      for (const [key, hash] of Object.entries(values)) values[key] = await code.typed(state, key, hash);
    }
    if (!state.liveValues) return;
    for (const write of state.tasks.flatMap(({ writes }) => writes)) write[1] = await code.typed(state, ...write);
    for (const [key, hash] of Object.entries(state.values)) {
      const [path, problem] = [pathOf(state.graphPath, key), code.problemWith(state, key, hash)];
      if (!problem && (await code.mayHaveLostDate(state, key, hash))) gaps.add("dates", path);
      if (!isPython(target.project.file)) gaps.lookForMadeDates(path, this.from.values, sent[key]!, hash);
      if (problem) gaps.add("againstSchema", path);
    }
  }

  private async checkpointOf(state: ReadState, waiting: Waiting): Promise<CopiedCheckpoint> {
    const { writer, target } = this.from;
    const { id, parentId, ts, namespace, shape, metadata } = state;
    const triggers = triggerValues(state, waiting, isPython(target.project.file));
    const channels = { ...state.values, ...mapValues(triggers, (value) => writer.writeValue(value)) };
    const tasks = state.tasks.map(({ id, name, sendIndex }) => ({
      id,
      name,
      sendIndex,
      triggers: sendIndex === undefined ? triggersOf(shape, name, waiting) : [],
    }));
    if (tasks.some(({ triggers }) => triggers.includes(START))) channels[START] = this.inputAt(state);
    const sends = this.routes.sends.get(state);
    if (sends) channels[SENDS_CHANNEL] = writer.writeValue(sends);
    const returned = shape.bareState && state.values[shape.stateKeys[0]!];
    if (returned) channels[PREVIOUS] = returned;
    if (state.liveValues) this.from.gaps.lookAtStep(state, waiting);

    const pendingWrites: CopiedCheckpoint["pendingWrites"] = [];
    for (const task of state.tasks) {
      const writes = [...(await outcomeWrites(state, task, this.from)), ...(await this.outputOf(state, task))];
      pendingWrites.push(...writes.map(([channel, hash]): [string, string, Hash] => [task.id, channel, hash]));
    }
    // A trigger is there only while its node is pending, so no node need have seen any version.
    const versions = { channel_versions: mapValues(channels, () => 1), versions_seen: {} };
    const checkpoint = { v: CURRENT_FORMAT, id, ts, channel_values: channels, ...versions };
    // The counters are of writes since a delta channel's last whole value, and this checkpoint has one.
    const { writes, counters_since_delta_snapshot, ...described } = metadata;
    return { namespace, parentId, checkpoint, metadata: described, pendingWrites, tasks, shape };
  }

  /** Without its run, the input is known by what it wrote. */
  private inputAt(state: ReadState): Hash {
    const { runs, writer, values } = this.from;
    const given = state.namespace === "" ? runs.inputOf(state) : undefined;
    const written = Object.fromEntries(state.tasks.flatMap(({ writes }) => writes));
    const input: Json = given ?? mapValues(written, (hash) => values.shown(hash));
    return writer.write(input);
  }

  /** Nothing for a task that has yet to finish, or has to run again. */
  private async outputOf(state: ReadState, task: ReadTask): Promise<Write[]> {
    const { writer, gaps } = this.from;
    const { shape, graphPath } = state;
    const result = this.results.get(state.id);
    if (!result && !task.isFinished) return [];
    const chosen = result
      ? this.routes.chosenOnTheWayTo(result, state, task)
      : await this.routes.chosenNow(state, task);
    if (!chosen) return (gaps.add("runsAgain", pathOf(graphPath, task.name)), []);
    const names = [...successorsOf(shape, task.name), ...chosen.filter((target) => typeof target === "string")];
    const writes = [
      ...task.writes,
      ...[...new Set(names)]
        .filter((name) => !name.startsWith("__"))
        .map((name): Write => [branchTo(name), writer.write(null)]),
      ...joinsAfter(shape, task.name).map(({ channel }): Write => [channel, writer.write(task.name)]),
      ...chosen.filter(isSend).map((send): Write => [SENDS_CHANNEL, writer.writeValue(send)]),
    ];
    return writes.length > 0 ? writes : [["__no_writes__", writer.write(null)]];
  }
}
