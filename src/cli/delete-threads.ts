/** `threads delete`: the threads that are named, listed on standard input, or older than an age. */
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { InvalidArgumentError } from "commander";
import * as z from "zod";
import { storeBytes } from "../project/store-size";
import { bytesText } from "../protocol/bytes";
import { inUseText, lossText, olderThan, type Deletion } from "../protocol/client/deletion";
import type { ThreadSummary } from "../protocol/client/threads";
import { counted } from "../protocol/counted";
import { UserError } from "../protocol/errors";
import type { Store } from "../store/store";
import { bytesOf, deleteThreads } from "../store/threads/deletion";
import { threadErrors } from "../store/threads/errors";
import type { ThreadName } from "../store/threads/manage";
import { folderOf, hasStore, withStore, type StoreOptions } from "./stores";
import { print } from "./terminal";

interface Options extends StoreOptions {
  olderThan?: number;
  listed?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

const HOUR_MS = 3_600_000;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 7 * 24 };
const NOTHING: Deletion = { threads: [], bytes: 0, inUse: [] };

const listing = z.object({ threads: z.array(z.object({ graph: z.string(), id: z.string() })) });

const errors = {
  noChoice: () =>
    new UserError(
      "bad-arguments",
      "Say which threads to delete, in one way: GRAPH and IDs, --older-than, or --listed.",
    ),
  noListing: () =>
    new UserError("bad-arguments", 'With --listed, standard input must be JSON as "threads list --json" prints it.'),
  unconfirmed: (question: string) =>
    new UserError("unconfirmed", `${question} Nothing was deleted. To go ahead, add --yes.`),
};

/** In ms. */
export function parseAge(age: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)([hdw])$/.exec(age) ?? [];
  if (!unit) throw new InvalidArgumentError("Give hours, days or weeks, as in 12h, 30d or 4w.");
  return Number(amount) * HOURS_IN[unit]! * HOUR_MS;
}

export async function deleteChosen(graph: string | undefined, ids: string[], options: Options): Promise<void> {
  const choose = await chooser(graph, ids, options);
  const deletion = hasStore(options)
    ? await withStore(options, (store) => carryOut(store, choose, options))
    : { ...NOTHING, threads: choose([]) };
  const { threads, bytes, inUse } = deletion;
  const which = counted(threads.length, "thread");
  if (options.json) print(JSON.stringify(deletion));
  else if (threads.length === 0 && inUse.length === 0) print("No thread was deleted.");
  else if (options.dryRun) print(`This would delete ${which}. ${lossText(deletion)}`);
  else if (threads.length > 0) print(`Deleted ${which}${bytes > 0 ? `, and freed ${bytesText(bytes)}` : ""}.`);
  if (inUse.length > 0) throw new UserError("thread-in-use", inUseText(inUse));
}

type Choice = (stored: ThreadSummary[]) => ThreadSummary[];

async function chooser(graph: string | undefined, ids: string[], options: Options): Promise<Choice> {
  const { olderThan: age, listed } = options;
  const ways = [ids.length > 0, age !== undefined, listed].filter(Boolean);
  if (ways.length !== 1 || (listed && graph !== undefined)) throw errors.noChoice();
  if (age !== undefined) return (stored) => olderThan(stored, age).filter((old) => old.graph === (graph ?? old.graph));

  const names = listed ? await readListing() : ids.map((id) => ({ graph: graph!, id }));
  return (stored) => {
    const known = new Map(stored.map((thread) => [keyOf(thread), thread]));
    // A mistyped id stops all. A listing may only be out of date.
    const unknown = listed ? undefined : names.find((name) => !known.has(keyOf(name)));
    if (unknown) throw threadErrors.unknown(unknown.graph, unknown.id);
    return [...new Set(names.flatMap((name) => known.get(keyOf(name)) ?? []))];
  };
}

function keyOf({ graph, id }: ThreadName): string {
  return JSON.stringify([graph, id]);
}

async function readListing(): Promise<ThreadName[]> {
  try {
    return listing.parse(JSON.parse(await text(process.stdin))).threads;
  } catch {
    throw errors.noListing();
  }
}

async function carryOut(store: Store, choose: Choice, options: Options): Promise<Deletion> {
  let threads = choose(store.threads());
  if (threads.length === 0) return NOTHING;
  if (options.dryRun) return { ...NOTHING, threads, bytes: bytesOf(store, threads) };
  if (options.olderThan !== undefined && !options.yes) {
    if (!(await confirmed({ threads, bytes: bytesOf(store, threads) }))) return NOTHING;
    // One may have gone on while the question stood.
    const asked = new Set(threads.map(keyOf));
    threads = choose(store.threads()).filter((thread) => asked.has(keyOf(thread)));
  }
  const before = storeBytes(folderOf(options));
  const outcome = await deleteThreads(store, threads);
  return { ...outcome, bytes: Math.max(0, before - storeBytes(folderOf(options))) };
}

async function confirmed(plan: Omit<Deletion, "inUse">): Promise<boolean> {
  const question = `This would delete ${counted(plan.threads.length, "thread")}. ${lossText(plan)}`;
  if (!process.stdin.isTTY) throw errors.unconfirmed(question);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve("")).question(`${question}\nDelete? [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
