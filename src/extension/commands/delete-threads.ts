/** Deletes one thread, those that are selected, or the old ones, after saying how many and how much. */
import type * as vscode from "vscode";
import { bytesText } from "../../protocol/bytes";
import { inUseText, lossText, olderThan } from "../../protocol/client/deletion";
import { threadTitle } from "../../protocol/client/threads";
import { counted } from "../../protocol/counted";
import { errors } from "../errors";
import { confirm, inform, withProgress } from "../notifications";
import { pick, pickMany } from "../quick-input";
import type { GraphRow, ThreadRow } from "../threads/threads-view";
import type { Workbench } from "../workbench";
import { pickStoredThread, storedThreadItem } from "./thread-commands";

type Thread = ThreadRow["thread"];

const DAY_MS = 86_400_000;
const AGES = [
  ["90 days", 90],
  ["30 days", 30],
  ["a week", 7],
  ["a day", 1],
] as const;

/** The tree passes its `selection` where the row is one of several. */
export async function deleteThread(
  bench: Workbench,
  given?: ThreadRow,
  selection?: (GraphRow | ThreadRow)[],
): Promise<void> {
  const rows = selection ?? [given ?? (await pickStoredThread(bench, "Choose the thread to delete"))];
  const threads = rows.flatMap((row) => (row && "thread" in row ? row.thread : []));
  if (threads.length > 0) await deleteOnceConfirmed(bench, threads);
}

export async function deleteOldThreads(bench: Workbench): Promise<void> {
  const rows = await bench.threadsView.storedThreads();
  if (rows.length === 0) throw errors.noThreads();
  const all = rows.map(({ thread }) => thread);
  const group = (label: string, threads: Thread[]): vscode.QuickPickItem & { threads?: Thread[] } => ({
    label,
    description: counted(threads.length, "thread"),
    threads,
  });
  const groups = AGES.map(([age, days]) => group(`Unchanged for ${age}`, olderThan(all, days * DAY_MS)));
  const items = [...groups.filter(({ threads }) => threads!.length > 0), { label: "Choose…" }, group("All", all)];
  const placeHolder = "Choose the threads to delete";
  const chosen = await pick<(typeof groups)[number]>(items, { placeHolder });
  if (!chosen) return;
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  const threads = chosen.threads ?? (await pickMany(rows.map(storedThreadItem), options))?.map(({ row }) => row.thread);
  if (threads?.length) await deleteOnceConfirmed(bench, threads);
}

async function deleteOnceConfirmed({ stores, sessions, threadsView }: Workbench, chosen: Thread[]): Promise<void> {
  const plan = await withProgress("Measuring the threads", stores.delete(chosen, { dryRun: true }));
  const [first, ...others] = plan.threads;
  if (!first) return threadsView.refreshThreads();
  const which = others.length === 0 ? `thread "${threadTitle(first)}"` : counted(plan.threads.length, "thread");
  if (!(await confirm(`Delete ${which}?`, lossText(plan), "Delete"))) return;
  // A thread that a session writes to cannot be deleted.
  if (chosen.some((thread) => sessions.current?.isOn(thread))) await sessions.ready.request("langgraph/openThread", {});
  const deleting = stores.delete(chosen).finally(() => threadsView.refreshThreads());
  const { threads, bytes, inUse } = await withProgress("Deleting threads", deleting);
  const done = `Deleted ${counted(threads.length, "thread")}, and freed ${bytesText(bytes)}.`;
  if (inUse.length > 0) throw errors.threadsCommand(`${threads.length > 0 ? `${done} ` : ""}${inUseText(inUse)}`);
  if (threads.length > 1) void inform(done);
}
