/** Copies a server's thread. All of it is read before any is stored, so a failure leaves no half thread. */
import { isPython } from "../../../project/graph-place";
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
import { HistoryReader } from "./history";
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
  const { file, graphId } = target.project;
  const runs = await Runs.of(server, found, isPython(file) && graphId !== undefined);
  const settings = new Map(history.states.map((state) => [state.id, runs.settingsOf(state)]));
  // Before the routers get them, and the metadata that repeats them is stored.
  for (const each of settings.values()) target.secrets.addSettings(each);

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
      if (turn?.id !== id || turn.settings) continue;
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
  if (gaps.sentences.length > 0) transfer.warn(gaps.sentences.join(" "));
}

const TYPES_NOTE = "A server sends JSON: but for messages, a value has only the type that the state's schema declares.";
