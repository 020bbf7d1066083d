/** Which record has the settings that a step runs with: its turn's, or that of the edit which changed them. */
import { isServerAddress } from "../../protocol/server-address";
import type { CheckpointRecord, Execution, TurnRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Level } from "../position";
import type { Scene } from "../scene";

export interface SettingsRecord extends Pick<TurnRecord, "id" | "settings" | "places"> {
  /** Of an edit: the credentials that it left as they were, and the record that had them. */
  kept?: { names: string[]; from: SettingsRecord | undefined };
  /** An edit on its branch has changed the settings, in this turn or in one before it. */
  isOfChangedBranch: boolean;
  /** Its thread is a server's, where an assistant gives every turn its settings. */
  isOfServer: boolean;
}

/** The go at the step that a run from there would take up. */
export function executionAt(thread: Thread, { checkpoint, execution }: Level): Execution {
  return execution ?? thread.execution(checkpoint.id);
}

/** The go at its parent's step that an edit was made on. */
export function executionBefore(thread: Thread, edit: CheckpointRecord): Execution {
  return thread.execution(edit.basis ?? edit.parentId!);
}

export function settingsAt({ thread, position }: Pick<Scene, "thread" | "position">): SettingsRecord | undefined {
  const level = position.at(-1);
  return level && settingsOf(thread, executionAt(thread, level));
}

export function settingsOf(thread: Thread, { settingsId, checkpointId }: Execution): SettingsRecord | undefined {
  const isOfServer = isServerAddress(thread.details.importedFrom ?? "");
  if (settingsId === undefined) {
    const turn = thread.turnOf(checkpointId);
    return turn && { ...turn, isOfChangedBranch: followsChange(thread, turn), isOfServer };
  }
  const edit = thread.checkpoint(settingsId);
  const { settings, places, kept } = edit.changedSettings!;
  const from = settingsOf(thread, executionBefore(thread, edit));
  return { id: edit.id, settings, places, kept: { names: kept, from }, isOfChangedBranch: true, isOfServer };
}

/** By a turn's first checkpoint. What came before that never changes. */
const followingChange = new WeakMap<CheckpointRecord, boolean>();

function followsChange(thread: Thread, newest: TurnRecord): boolean {
  const walked: CheckpointRecord[] = [];
  let follows: boolean | undefined;
  for (let turn: TurnRecord | undefined = newest; turn && follows === undefined;) {
    const first: CheckpointRecord = thread.checkpoint(turn.id);
    walked.push(first);
    if (first.parentId === null) break;
    follows = thread.execution(first.parentId).settingsId !== undefined || followingChange.get(first);
    turn = thread.turnOf(first.parentId);
  }
  for (const first of walked) followingChange.set(first, follows ?? false);
  return follows ?? false;
}
