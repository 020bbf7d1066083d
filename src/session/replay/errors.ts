/** Why a thread cannot be replayed, or a replay cannot start. */
import { UserError } from "../../protocol/errors";

const RECORD_AGAIN = "Run the conversation in the debugger, and replay or keep that thread.";
const problem = (message: string): UserError => new UserError("cannot-replay", message);

export const replayErrors = {
  noThreads: (graph: string) =>
    new UserError("no-threads", `No thread of ${graph} is stored here. Run the graph first, or name a kept file.`),
  emptyFolder: (folder: string, graph: string) =>
    new UserError("no-threads", `${folder} has no kept thread of ${graph}. Keep one with \`threads keep\`.`),
  notLoadable: (graph: string) =>
    new UserError(
      "not-loadable",
      `${graph} is built inside its application, and no file gives it. Export the graph or a factory for it, and replay the thread's id on that.`,
    ),
  badPattern: (pattern: string, cause: string) =>
    new UserError("bad-pattern", `The text to ignore, ${pattern}, is no regular expression: ${cause}`),
  acceptsFiles: () =>
    new UserError("accept-needs-files", "Only a kept file can be recorded anew. Name each, as real calls are made."),
  wouldOverwrite: (file: string) =>
    new UserError("file-exists", `${file} exists, and is no kept thread. Choose another name.`),
  cancelled: () => new UserError("cancelled", "The replay was cancelled."),

  noFile: (file: string) => problem(`There is no file ${file}. Check its path.`),
  damaged: (file: string, cause: string) =>
    problem(`${file} is damaged: ${cause}. Restore it from version control, or keep the thread again.`),
  notKept: (file: string) => problem(`${file} is no kept or exported thread. Name one that \`threads keep\` wrote.`),
  newer: (file: string) => problem(`${file} was written by a newer version of the debugger. Update it.`),
  lossy: (what: string, label: string) =>
    problem(
      `${what} has a lossy value, of the type ${label}, which the record cannot give back. Make it plain data, and record the thread again.`,
    ),
  unknowable: (key: string, label: string) =>
    problem(
      `The state's "${key}" has a lossy value, of the type ${label}, which cannot be compared. All else is the same. Ignore that key, or make it plain data.`,
    ),
  noCalls: (name: string) =>
    problem(
      `The call of ${name} is not on record, since the thread was imported and a checkpointer keeps no calls. ${RECORD_AGAIN}`,
    ),
  noResult: (name: string) =>
    problem(
      `The result of ${name} is not on record, since a graph that it called handed over to its parent. Call that graph from a node.`,
    ),
  cached: (node: string) =>
    problem(`The calls of ${node} are not on record, since its result came from LangGraph's cache. ${RECORD_AGAIN}`),
  ungated: (name: string) =>
    problem(`${name} is a text-completion model, and a replay can answer only for chat models. Use its chat class.`),
  unreadItem: (node: string, item: string) =>
    problem(`${node} reads ${item} in the long-term store, and that is not on record. ${RECORD_AGAIN}`),
  notAccepted: (threadId: string, what: string) =>
    problem(
      `The file is as it was, since the new run ${what}. Look at the thread ${threadId}, go on with it, and keep it in the file's place.`,
    ),
  editNotMade: (step: number) =>
    problem(
      `The edit in step ${step} cannot be made again, as the run does not stop where it was made. ${RECORD_AGAIN}`,
    ),
  editDoesNotFit: (step: number, key: string) =>
    problem(`The edit of "${key}" before step ${step} does not fit today's state. ${RECORD_AGAIN}`),
};
