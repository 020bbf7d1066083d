/**
 * Finds the update that leaves a server's thread as the cursor is. A server puts an update through the reducers, and takes
 * the next nodes from the edges of the node as which it is made. So each candidate is tried on the local code first.
 */
import { isPython } from "../../../project/graph-place";
import type { GraphShape } from "../../../protocol/graph";
import { END } from "../../../protocol/names";
import type { WireTuple } from "../../../protocol/runner/host-methods";
import type { RunnerResult } from "../../../protocol/runner/methods";
import type { Hash, Json, JsonObject, Value } from "../../../protocol/values";
import { hashesOf } from "../../../store/checkpoints";
import type { CheckpointRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { Draft } from "../../edit/draft";
import { unedited } from "../../position";
import { SENDS_CHANNEL, sendsIn, sentToolCall } from "../../sends";
import { nodeOf } from "../../shapes";
import type { Runner } from "../../targets/runner-connection";
import type { Target } from "../../targets/target";
import { isComplete, triggersIn } from "../../triggers";
import { within } from "../../within";
import type { ServerDrawing } from "./answers";
import { serverErrors } from "./errors";
import { updatesBetween } from "./key-updates";
import { hasOwnTypes, isEmpty, isOfOwnType, isSame, isUnset, opened } from "./sameness";
import { successorsOf } from "./waiting";

/** A router may ask a model. */
const PATIENCE_MS = 60_000;

export interface Update {
  values: JsonObject;
  asNode: string;
  /** That node's edges lead on, so a second update ends the run. */
  thenEnds: boolean;
  notices: string[];
}

export interface Wish {
  thread: Thread;
  target: Target;
  runner: Runner;
  shape: GraphShape;
  /** The server's newest checkpoint in the cursor's graph. */
  base: CheckpointRecord;
  cursor: CheckpointRecord;
  /** The server's own graph, which may be older than the local one. */
  drawing?: ServerDrawing;
  /** An update may find these keys with an older value than `base` has, so it has to set them whole. */
  unsettled: string[];
}

type Trial = RunnerResult<"tryUpdate">;

export class UpdateFinder {
  private readonly draft: Draft;
  private readonly values: JsonObject = {};
  private readonly notices = new Set<string>();
  private readonly next: string[];

  private constructor(
    private readonly wish: Wish,
    private readonly tuple: WireTuple,
  ) {
    this.draft = new Draft(wish.thread.values);
    this.next = wish.cursor.tasks.map(({ name }) => name);
  }

  static async find(wish: Wish): Promise<Update> {
    const { thread, base } = wish;
    const row = await thread.store.checkpoints.read(thread.address(base.namespace, base.id));
    return new UpdateFinder(wish, { ...row!, pendingWrites: [] }).find();
  }

  private async find(): Promise<Update> {
    const { shape, base, unsettled } = this.wish;
    const keys = [...this.differing(base.state), ...unsettled.filter((key) => shape.stateKeys.includes(key))];
    for (const key of new Set(keys)) await this.addKey(key);
    let cause: string | undefined;
    let beforeEnd: Update | undefined;
    let staying: string | undefined;
    for (const asNode of this.candidates()) {
      let trial = await this.tried(this.values, asNode);
      // An update empties a key that lasts for one step.
      const emptied = trial.problem ? [] : this.differing(trial.channels).filter((key) => !(key in this.values));
      for (const key of emptied) await this.addKey(key);
      if (emptied.length > 0) trial = await this.tried(this.values, asNode);
      const [missed] = trial.problem ? [] : this.differing(trial.channels);
      cause ??= trial.problem ?? (missed && `"${missed}" would differ`);
      if (missed && isUnset(this.open(this.wish.cursor.state[missed]))) staying ??= missed;
      if (trial.problem || missed || !this.hasSameWaiting(trial)) continue;
      if (this.hasSameTasks(trial) && this.leadsThereOnServer(asNode)) return this.update(asNode, trial, false);
      beforeEnd ??= this.update(asNode, trial, true);
    }
    if (this.next.length === 0 && beforeEnd) return beforeEnd;
    if (staying) throw serverErrors.cannotRemove(staying);
    throw serverErrors.dropsTasks([...new Set(this.next)], cause && this.wish.target.secrets.hideInError(cause));
  }

  private update(asNode: string, { channels }: Trial, thenEnds: boolean): Update {
    const { shape, base, cursor } = this.wish;
    const isIn = (state: Record<string, Hash>, key: string): boolean => !isUnset(this.open(state[key]));
    const left = shape.stateKeys
      .filter((key) => isIn(base.state, key) && isIn(channels, key) && !isIn(cursor.state, key))
      .map((key) => `"${key}" stays on the server with its empty value, as no update takes a key away.`);
    return { values: { ...this.values }, asNode, thenEnds, notices: [...this.notices, ...left] };
  }

  private differing(channels: Record<string, Hash>): string[] {
    const { shape, cursor } = this.wish;
    return shape.stateKeys.filter((key) => {
      if (channels[key] === cursor.state[key]) return false;
      const [wanted, found] = [this.open(cursor.state[key]), this.open(channels[key])];
      return !isSame(wanted, found) && !(isUnset(wanted) && isEmpty(found));
    });
  }

  private async addKey(key: string): Promise<void> {
    const { base, cursor, target, unsettled } = this.wish;
    const wanted = this.open(cursor.state[key]);
    // No update takes a key away, but one that lasts for a step goes by itself.
    if (wanted === undefined) return;
    for (const { json, losesUsage, overwrites } of updatesBetween(
      this.open(base.state[key]),
      wanted,
      isPython(target.project.file),
    )) {
      const { channels } = await this.tried({ [key]: json });
      const found = this.open(channels[key]);
      if (!isSame(wanted, found)) continue;
      if (overwrites && isOfOwnType(wanted) && !isOfOwnType(found)) throw serverErrors.breaksReducer(key);
      if (unsettled.includes(key) && !(await this.setsWhole(key, json, wanted))) continue;
      this.values[key] = json;
      if (losesUsage) this.notices.add(`The messages of "${key}" that are written again lose their token counts.`);
      if (hasOwnTypes(wanted)) this.notices.add(`"${key}" reaches the server as plain JSON, without its types.`);
      return;
    }
    throw serverErrors.cannotSet(key);
  }

  private async setsWhole(key: string, json: Json, wanted: Value): Promise<boolean> {
    const { checkpoint } = this.tuple;
    const { [key]: _, ...channel_values } = checkpoint.channel_values;
    const without = { ...this.tuple, checkpoint: { ...checkpoint, channel_values } };
    return isSame(wanted, this.open((await this.tried({ [key]: json }, undefined, without)).channels[key]));
  }

  /** The nodes that ran last come first. Where the run is to end, any node will do for the values. */
  private candidates(): string[] {
    const { thread, shape, cursor, drawing } = this.wish;
    const all = shape.nodes.map(({ name }) => name).filter((name) => name !== END);
    const mayLead = (name: string): boolean =>
      successorsOf(shape, name).every((next) => this.next.includes(next) || nodeOf(shape, next)?.deferred);
    const isOnServer = (name: string): boolean => !drawing || drawing.nodes.some(({ id }) => id === name);
    const named = [...new Set([...unedited(thread, cursor).nodes.filter((name) => all.includes(name)), ...all])];
    const others = this.next.length === 0 ? named.filter((name) => !mayLead(name)) : [];
    return [...named.filter(mayLead), ...others].filter(isOnServer);
  }

  /** A drawing leaves out edges that it cannot guess, so only those that it has count. */
  private leadsThereOnServer(asNode: string): boolean {
    const { drawing, shape } = this.wish;
    const edges = drawing?.edges.filter(({ source }) => source === asNode) ?? [];
    const declared = shape.edges.filter(({ source }) => source === asNode).map(({ target }) => target);
    // Python draws a router that names no targets as no edge, or as a plain one to the end.
    const mayBeRouted =
      edges.length === 0 || nodeOf(shape, asNode)?.openRouter || edges.some(({ conditional }) => conditional);
    return (
      edges.every(({ target, conditional }) => conditional || target === END || declared.includes(target)) &&
      this.next.every(
        (name) => mayBeRouted || nodeOf(shape, name)?.deferred || edges.some(({ target }) => target === name),
      )
    );
  }

  private hasSameTasks({ tasks, channels }: Trial): boolean {
    const { thread, cursor } = this.wish;
    const { values } = this.draft;
    const names = (list: Trial["tasks"]): string[] =>
      list.map(({ name, sendIndex }) => `${name} ${sendIndex ?? ""}`).sort();
    // An agent sends its whole state along with a tool's call.
    const inputs = (hash: Hash | undefined): Value[] =>
      sendsIn(values, hash).map(({ fields }) => {
        const input = this.draft.addValue(fields?.args ?? null);
        return sentToolCall(values, input) ?? this.open(input)!;
      });
    return (
      isSame(names(cursor.tasks), names(tasks)) &&
      isSame(inputs(thread.channelsOf(cursor)[SENDS_CHANNEL]), inputs(channels[SENDS_CHANNEL]))
    );
  }

  /** The joins that are not complete, and the deferred nodes that are not pending. */
  private hasSameWaiting({ channels }: Trial): boolean {
    const { thread, cursor } = this.wish;
    const waiting = (all: Record<string, Hash>): string[] =>
      triggersIn(this.draft.values, all)
        .filter((trigger) => (isComplete(trigger) ? trigger.isReleased === false : trigger.arrived.length > 0))
        .map(({ channel, arrived, sources }) => [channel, ...(sources ? arrived.toSorted() : [])].join(" "))
        .sort();
    return isSame(waiting(thread.channelsOf(cursor)), waiting(channels));
  }

  private async tried(values: JsonObject, asNode?: string, tuple = this.tuple): Promise<Trial> {
    const { wish } = this;
    const blobs = wish.thread.values.closure(hashesOf(tuple));
    const trial = await within(PATIENCE_MS, wish.runner.request("tryUpdate", { tuple, blobs, values, asNode }));
    if (!trial) throw serverErrors.dropsTasks(this.next, "a reducer or a router did not return");
    for (const blob of Object.entries(trial.blobs)) this.draft.addBlob(...blob);
    return trial;
  }

  private open(hash: Hash | undefined): Value | undefined {
    return opened(this.draft.values, hash);
  }
}
