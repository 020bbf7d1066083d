/** Why an application's thread cannot be listed, imported or applied to. */
import { UserError } from "../../protocol/errors";
import { GRAPH_SOURCE } from "../../protocol/names";

const IDS_NAMED = 20;

export function nameOf(source: string): string {
  return source === GRAPH_SOURCE ? "the graph's own checkpointer" : source;
}

function threadsAre(ids: string[]): string {
  if (ids.length === 0) return "Let the application write one first.";
  return `Give one of these as "threadId": ${ids.slice(0, IDS_NAMED).join(", ")}${ids.length > IDS_NAMED ? ", …" : "."}`;
}

export const sourceErrors = {
  noFile: (file: string) =>
    new UserError(
      "source-missing",
      `There is no file ${file}. Give the path of a checkpoints SQLite file, "graph", or a server's address with its http:// or https://.`,
    ),
  notCheckpoints: (file: string, why: string) =>
    new UserError(
      "source-not-checkpoints",
      `${file} is not a LangGraph checkpoint database: ${why}. Choose the file that the application's SqliteSaver writes.`,
    ),
  otherLanguage: (file: string, writer: string, graph: string) =>
    new UserError(
      "source-other-language",
      `${file} was written by LangGraph for ${writer}, and this graph is ${graph}. Import it with the ${writer} graph that wrote it.`,
    ),
  failed: (source: string, cause: string) =>
    new UserError(
      "source-failed",
      `Cannot read ${nameOf(source)} (${cause}). Check that it is whole and that it can be reached.`,
    ),
  unwritable: (source: string, cause: string) =>
    new UserError(
      "source-unwritable",
      `Cannot write to ${nameOf(source)} (${cause}). Check that it can be reached and written to, then apply again.`,
    ),
  unlisted: (cause: string) =>
    new UserError(
      "source-unlisted",
      `The graph's own checkpointer did not list its threads (${cause}). Check that it can be reached, or import a thread by its id.`,
    ),
  noCheckpointer: () =>
    new UserError(
      "no-checkpointer",
      'The graph was compiled without a checkpointer, so it has no threads of its own. Import from a checkpoints SQLite file, load the export that has one, or name one as "checkpointer.path" in langgraph.json.',
    ),
  whichThread: (source: string, ids: string[]) =>
    new UserError("source-which-thread", `No thread of ${nameOf(source)} was named. ${threadsAre(ids)}`),
  unknownThread: (source: string, id: string, ids?: string[]) =>
    new UserError(
      "source-unknown-thread",
      `There is no thread ${id} in ${nameOf(source)}. ${ids ? threadsAre(ids) : "Check the id."}`,
    ),
  otherGraph: (id: string, keys: string[], own: string[]) =>
    new UserError(
      "source-other-graph",
      `Thread ${id} has the keys ${keys.join(", ")}, and this graph has ${own.join(", ")}. Import it with the graph that wrote it.`,
    ),
  notImported: () =>
    new UserError("not-imported", "This thread has no source to apply to. Import an application's thread first."),
  movedOn: (source: string, id: string) =>
    new UserError(
      "source-moved-on",
      `Thread ${id} has moved on in ${nameOf(source)} since it was imported, so nothing was written. Import it again, and make the change on its newest checkpoint.`,
    ),
  raced: (source: string, id: string) =>
    new UserError(
      "source-raced",
      `The change was written, but the application was running thread ${id} in ${nameOf(source)} at that moment, and goes on without it. Wait until that run has ended, import the thread again, and repeat the change.`,
    ),
  firstTables: (file: string) =>
    new UserError(
      "source-first-tables",
      `${file} has the tables of LangGraph's first SQLite saver, which today's cannot read, so nothing was written. Go on with the thread in the debugger.`,
    ),
  wouldLose: (unread: string[]) =>
    new UserError(
      "source-unread",
      `Applying would lose what could not be read here: ${unread.join("; ")}. Nothing was written. Make it known to the graph's file, reload, and import again.`,
    ),
  insideCall: () =>
    new UserError(
      "apply-inside-call",
      "The cursor is in a graph that a task of the functional API runs, which cannot be carried over. Rewind to the graph around it.",
    ),
  otherTasks: (name: string) =>
    new UserError(
      "apply-other-tasks",
      `The application would not find "${name}" pending, as the graph has changed. Nothing was written. Put the node back, or choose another next node.`,
    ),
};
