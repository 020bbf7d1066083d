/** Copies a server's thread. All of it is read before any is stored, so a failure leaves no half thread. */
import type { Thread } from "../../../store/thread";
import { hidden, placesIn } from "../../credentials/hide";
import { Draft } from "../../edit/draft";
import { pathOf } from "../../shapes";
import type { Target } from "../../targets/target";
import type { Transfer } from "../../transfers";
import { merge } from "../commands";
import type { ServerThread } from "./answers";
import type { Connection } from "./connection";
import { serverErrors } from "./errors";
import { Gaps } from "./gaps";
import { HistoryReader, type ReadState } from "./history";
import { JsonWriter } from "./json-values";
import { LocalCode } from "./local-code";
import { Rebuilder } from "./rebuild";
import { Runs } from "./runs";
import { markOfTip, readTip } from "./tip";

export interface Copying {
  target: Target;
  server: Connection;
  transfer: Transfer;
  tell(text: string): void;
}

/** `updatedId` is the checkpoint that Apply to Source has just added to, which spares reading the rest again. */
export async function copyFromServer(
  thread: Thread,
  found: ServerThread,
  copying: Copying,
  updatedId?: string,
): Promise<void> {
  const { target, server, transfer, tell } = copying;
  const tip = await readTip(server, thread.id);
  if (tip.size === 0) throw serverErrors.noCheckpoints(server.address, thread.id);
  const mark = markOfTip(tip);
  thread.refresh();
  if (thread.details.importedFrom === server.address && thread.details.sourceMark === mark) return;

  const draft = new Draft(thread.values);
  const writer = new JsonWriter(draft.addBlob);
  const history = new HistoryReader(server, thread.id, tip, writer, transfer);
  const { shape } = target.description;
  // What waits at a join or is deferred is known only from the steps before.
  const hasWaiting = Boolean(shape.joins?.length) || shape.nodes.some(({ deferred }) => deferred);
  const isSequel = !hasWaiting && thread.checkpoints.get(updatedId ?? "")?.namespace === "";
  await history.read(shape, isSequel ? updatedId : undefined);
  const runs = await Runs.of(server, found, target);
  markTurns(history.states, runs);
  const settings = new Map(history.states.map((state) => [state.id, runs.settingsOf(state)]));
  const openTurn = openTurnIn(history.states);
  const resumed = openTurn && runs.settingsOnResuming(openTurn);
  // Before the routers get them, and the metadata that repeats them is stored.
  for (const each of [...settings.values(), resumed]) if (each) target.secrets.addSettings(each);
  if (resumed) settings.set(openTurn.id, resumed);

  const runner = await target.runner();
  const { values } = draft;
  const code = new LocalCode(target, runner, thread.id, values, writer);
  const gaps = new Gaps();
  const checkCancelled = (): void => {
    if (transfer.signal.aborted) throw serverErrors.cancelled();
  };
  const materials = { target, runner, values, writer, code, runs, gaps, checkCancelled };
  const checkpoints = await new Rebuilder(history.states, materials).checkpoints();
  const head = checkpoints.findLast(({ namespace }) => namespace === "");
  if (!head) throw serverErrors.noCheckpoints(server.address, thread.id);
  checkCancelled();

  const used = checkpoints.flatMap(({ checkpoint, pendingWrites }) => [
    ...Object.values(checkpoint.channel_values),
    ...pendingWrites.map(([, , hash]) => hash),
  ]);
  const copy = { storedId: thread.id, checkpoints, head, blobs: values.closure(used), unread: [], mark, isSequel };
  const news = await merge(target, thread, { name: server.address }, copy, () => {
    for (const [id, given] of settings) {
      const turn = thread.checkpoints.has(id) ? thread.turnOf(id) : undefined;
      if (turn?.id !== id || !given || (turn.settings && id !== openTurn?.id)) continue;
      thread.putTurn({ ...turn, settings: hidden(given, target.secrets), places: placesIn(given) });
    }
  });
  if (news) tell(`${news} ${TYPES_NOTE}`);
  if (found.status === "busy") tell("A run of it is under way on the server. Import again for the rest.");

  const open = history.states.flatMap(({ liveValues, graphPath, tasks }) =>
    tasks.filter(({ isFinished }) => liveValues && !isFinished).map(({ name }) => pathOf(graphPath, name)),
  );
  for (const path of history.unreadable) {
    if (open.includes(path)) gaps.add("unreadable", path);
    else tell(`The server cannot show the subgraph that "${path}" calls, so its steps are left out.`);
  }
  for (const path of history.remembering) gaps.add("memory", path);
  const isRunGone = openTurn?.metadata.run_id !== undefined && !settings.get(openTurn.id);
  const warnings = [...gaps.sentences, ...(resumed ? [RESUMED_NOTE] : isRunGone ? [NO_SETTINGS_NOTE] : [])];
  if (warnings.length > 0) transfer.warn(warnings.join(" "));
}

/** A turn whose input has no checkpoint begins at the first one of its run. Otherwise it would have no settings. */
function markTurns(states: ReadState[], runs: Runs): void {
  const seen = new Set<unknown>();
  for (const state of states.filter(({ namespace }) => namespace === "")) {
    const isFirst = !seen.has(state.metadata.run_id);
    seen.add(state.metadata.run_id);
    if (isFirst && state.followsSkippedSteps && runs.inputOf(state) !== undefined) state.metadata.source = "input";
  }
}

/** The state at which the newest turn began, unless that has ended. */
function openTurnIn(states: ReadState[]): ReadState | undefined {
  const byId = new Map(states.map((state) => [state.id, state]));
  let state = states.findLast(({ namespace }) => namespace === "");
  if (state?.tasks.length === 0) return undefined;
  while (state && state.metadata.source !== "input") {
    byId.delete(state.id);
    state = byId.get(state.parentId ?? "");
  }
  return state;
}

const RESUMED_NOTE =
  "The newest turn was resumed with another context or configurable than it began with. Here all of it has the later ones.";
const NO_SETTINGS_NOTE =
  "The server does not give the context and configurable of the newest turn, so it goes on with those of this launch.";
const TYPES_NOTE =
  "A server sends JSON: but for messages and documents, a value has only the type that the state's schema declares.";
