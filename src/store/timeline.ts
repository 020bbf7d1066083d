/** A thread's checkpoint records. Each is stored as a patch of its parent's, and a wide state is kept so in memory too. */
import { LRUCache } from "lru-cache";
import { patched, patchOf, type Patch } from "./patches";
import type { CheckpointRecord } from "./records";
import { withSettings, type UserData } from "./user-data";

type State = CheckpointRecord["state"];
/** Its `via` is empty where that is the parent's first execution. */
type Rest = Omit<CheckpointRecord, "id" | "parentId" | "state">;

/** `back` counts the records back to its parent. */
export type PackedCheckpoint = CheckpointRecord | [id: string, back: number, rest: Patch, state: Patch];

/** A state, whole or as a patch. `room` is how many more keys may change before one is kept whole again. */
type KeptState = { room: number } & ({ whole: State } | { base: KeptState; patch: Patch });

/** A state of fewer keys is always kept whole. */
const WIDE_STATE = 24;

const recentStates = new LRUCache<KeptState, State>({ max: 32 });

export class Timeline {
  /** Oldest first. */
  readonly records = new Map<string, CheckpointRecord>();
  private readonly entries: { id: string; rest: Rest; state: KeptState }[] = [];
  private readonly places = new Map<string, number>();

  constructor(private readonly userData: UserData) {}

  /** Adds the record, and gives what to store. */
  pack(record: CheckpointRecord): PackedCheckpoint {
    const { id, parentId, state } = record;
    const rest = restOf(record);
    if (rest.changedSettings) rest.changedSettings = withSettings(rest.changedSettings, this.userData.keep);
    const place = this.places.get(parentId ?? "");
    if (place === undefined) return this.unpack(record);
    const parent = this.entries[place]!;
    const patch = patchOf(stateIn(parent.state), state);
    const packed: PackedCheckpoint = [id, this.entries.length - place, patchOf(parent.rest, rest), patch];
    this.add(id, parentId, rest, after(parent.state, patch, state));
    return packed;
  }

  /** Adds what was stored, in its order. Throws a `SyntaxError` if that does not fit. */
  unpack(packed: PackedCheckpoint): CheckpointRecord {
    if (!Array.isArray(packed)) return this.add(packed.id, packed.parentId, restOf(packed), whole(packed.state));
    const [id, back, rest, state] = packed;
    const parent = this.entries[this.entries.length - back];
    if (!parent) throw new SyntaxError(`checkpoint ${id} follows one that is missing`);
    return this.add(id, parent.id, patched(parent.rest, rest), after(parent.state, state));
  }

  clear(): void {
    this.records.clear();
    this.places.clear();
    this.entries.length = 0;
  }

  private add(id: string, parentId: string | null, rest: Rest, state: KeptState): CheckpointRecord {
    const record = { id, parentId, ...rest } as CheckpointRecord;
    if (rest.via === "") record.via = parentId!;
    if (rest.changedSettings) record.changedSettings = withSettings(rest.changedSettings, this.userData.restore);
    if ("whole" in state) record.state = state.whole;
    else Object.defineProperty(record, "state", { enumerable: true, get: () => stateIn(state) });
    this.places.set(id, this.entries.push({ id, rest, state }) - 1);
    this.records.set(id, record);
    return record;
  }
}

function restOf({ id, parentId, state, ...rest }: CheckpointRecord): Rest {
  if (rest.via === parentId) rest.via = "";
  return rest;
}

function whole(state: State): KeptState {
  const { length } = Object.keys(state);
  return { whole: state, room: length < WIDE_STATE ? 0 : length };
}

function after(base: KeptState, patch: Patch, known?: State): KeptState {
  const kept = { base, patch, room: base.room - Object.keys(patch).length - 1 };
  if (kept.room < 0) return whole(known ?? stateIn(kept));
  if (known) recentStates.set(kept, known);
  return kept;
}

function stateIn(kept: KeptState): State {
  const patches: Patch[] = [];
  let at = kept;
  for (; "base" in at && !recentStates.has(at); at = at.base) patches.push(at.patch);
  const state = patched("whole" in at ? at.whole : recentStates.get(at)!, ...patches.reverse());
  if (patches.length > 0) recentStates.set(kept, state);
  return state;
}
