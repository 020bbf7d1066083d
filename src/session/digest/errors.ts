/** Why a thread or a step cannot be shown. Each lists those that can. */
import type { ThreadSummary } from "../../protocol/client/threads";
import { UserError } from "../../protocol/errors";
import { line } from "../inspect/story/wording";

const MOST_LISTED = 15;

function listed(rows: string[]): string {
  const rest = rows.length > MOST_LISTED ? [`and ${rows.length - MOST_LISTED} more`] : [];
  return [...rows.slice(0, MOST_LISTED), ...rest].map((row) => `\n  ${line(row, 400)}`).join("");
}

/** Without their previews, as an input may have a credential. */
const threadRows = (threads: ThreadSummary[]): string =>
  listed(threads.map(({ id, graph, name, updatedAt }) => `${id} of ${graph}: ${line(name ?? updatedAt, 60)}`));

export const digestErrors = {
  nothingStored: (folder: string) =>
    new UserError(
      "unknown-thread",
      `No threads are stored in ${folder}. Store one with "record" or "run", or choose another folder with --cwd or --storage.`,
    ),
  unknownGraph: (graph: string, known: string[]) =>
    new UserError("unknown-graph", `No thread of ${graph} is stored here. These graphs have threads:${listed(known)}`),
  unknownThread: (id: string, threads: ThreadSummary[]) =>
    new UserError("unknown-thread", `No thread ${id} is stored here. These are, newest first:${threadRows(threads)}`),
  severalThreads: (id: string, threads: ThreadSummary[]) =>
    new UserError(
      "unknown-thread",
      `${id} fits several threads. Give the whole id, or name the graph with --graph:${threadRows(threads)}`,
    ),
  unknownStep: (step: string, numbers: number[]) => {
    const [first, last] = [numbers[0], numbers.at(-1)];
    const known = first === last ? `only step ${first}` : `steps ${first} to ${last}`;
    return new UserError(
      "unknown-checkpoint",
      `This thread has no step ${step}. Its current branch has ${first === undefined ? "none yet" : known}. A checkpoint's id, as the digest prints it, also works.`,
    );
  },
};
