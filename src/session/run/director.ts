/** What takes the user's and the world's place in a run that is replayed. */
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { StoreAnswer, StoreRead } from "../../protocol/runner/recorded-store";
import type { CheckpointRecord } from "../../store/records";
import type { Position } from "../position";
import type { LiveTask } from "./loop";

export interface Director {
  /** Those that it answers, as the runner's holds name them. */
  readonly calls: string[];
  readonly holdsEverywhere: boolean;
  /** Asked at each new checkpoint at which the runner holds. */
  stopsAt(position: Position): boolean;
  /** The checkpoint has been written. */
  checkpoint(record: CheckpointRecord): void;
  verdictOn(gate: CallGate, live: LiveTask | undefined): Promise<CallVerdict>;
  /** Runs inside the thread's transaction. */
  readStore(read: StoreRead, live: LiveTask | undefined): StoreAnswer;
}
