/** The errors that the editor side shows to users. */
import { UserError } from "../protocol/errors";

export const errors = {
  noSession: () => new UserError("no-session", 'No graph is open. Start one with "LangGraph: Run Graph".'),
  adapterEnded: (detail: string) =>
    new UserError(
      "adapter-ended",
      `The debug adapter has ended. Run the graph again to reopen the thread. ${detail}`.trim(),
    ),
  untrusted: () =>
    new UserError("untrusted", "Running a graph executes the workspace's code. Trust this workspace to run it."),
  noGraph: () =>
    new UserError(
      "no-graph",
      "No LangGraph graph was found. Open the file that defines one, or list it in a langgraph.json, and run again.",
    ),
  notSavedAsNotebook: () =>
    new UserError(
      "not-saved-as-notebook",
      "Save the notebook on disk, with a name that ends in .ipynb, and run again.",
    ),
  cellGone: (name: string) =>
    new UserError("no-graph", `The cell that bound "${name}" is gone. Undo that change, or choose Run Graph.`),
  noThreads: () => new UserError("no-threads", "No thread is stored yet. Run a graph and send it an input."),
  noOtherThread: () => new UserError("no-threads", "This graph has no other thread. Start one with New Thread."),
  threadOfOtherGraph: (graph: string) =>
    new UserError(
      "unknown-graph",
      `The thread is of ${graph}, which this project lacks. Open the project that has it.`,
    ),
  emptyThread: () => new UserError("empty-thread", "This thread has no checkpoint yet. Send it an input first."),
  noConversation: () =>
    new UserError("no-conversation", "The state at the cursor has no list of messages. Edit it as JSON instead."),
  notJson: (cause: string) => new UserError("not-json", `This is not valid JSON: ${cause}. Correct it and save again.`),
  stateNotObject: () =>
    new UserError("state-not-object", "The state must be a JSON object of its keys. Correct it and save again."),
  keyDropped: (key: string) =>
    new UserError("key-dropped", `A state key cannot be removed. Put "${key}" back, with null if it is to be empty.`),
  autoSaved: () =>
    new UserError("auto-saved", "Auto save does not change the state. Save this tab yourself to apply it."),
  cursorMoved: () =>
    new UserError(
      "cursor-moved",
      "The cursor has left the checkpoint that this tab shows. Select that checkpoint again, then save.",
    ),
  noSourceThreads: () =>
    new UserError("no-source-threads", "That source has no threads. Choose the one that the application writes to."),
  noKeptThreads: () =>
    new UserError("no-threads", 'No thread is kept as a test yet. Choose "Keep as Regression Test" on a thread.'),
  damagedKeptFile: (file: string, cause: string) =>
    new UserError("damaged-test", `${file} is damaged: ${cause}. Restore it, or keep its thread again.`),
  nothingDiffers: () =>
    new UserError(
      "nothing-differs",
      "No thread of this graph differed in its last run. Run them, or accept one thread.",
    ),
  threadsCommand: (message: string) => new UserError("threads-command", message),
  badLink: () => new UserError("bad-link", "Only http and https links are opened. Copy the address to use it."),
};
