/** Why the session refuses a request. */
import { UserError } from "../protocol/errors";
import type { GraphError } from "../protocol/graph";

const list = (names: string[]): string => names.join(", ") || "none";

export const sessionErrors = {
  runnerProtocol: (cause: string) =>
    new UserError("runner-protocol", `The graph's process sent a damaged message (${cause}). Run again to restart it.`),
  noTrace: (cause: string) =>
    new UserError("no-trace", `The trace cannot be written (${cause}). Name a file in a folder that exists.`),
  running: () => new UserError("running", "The graph is running. Pause it first."),
  movedOn: () =>
    new UserError(
      "moved-on",
      "The thread is no longer where this was asked for, so nothing was done. Go back to that checkpoint, or do it again from here.",
    ),
  closed: () => new UserError("cancelled", "The debug session was stopped."),
  notLaunched: () =>
    new UserError("not-launched", "No graph is loaded yet. Send a launch request, and wait for its response."),
  notConfigured: () => new UserError("not-configured", "Nothing runs before configurationDone. Send that first."),
  launchedTwice: () => new UserError("launched-twice", "This session already has a graph. Start another session."),
  badArguments: (request: string, problems: string[]) =>
    new UserError("bad-arguments", `Cannot use these arguments of ${request}. Correct ${problems.join("; ")}.`),
  needsCredentials: (names: string[]) =>
    new UserError(
      "needs-credentials",
      `Credentials are never stored, and the turn's settings had some: ${list(names)}. Give them again, in the launch's settings or with langgraph/credentials.`,
      undefined,
      names,
    ),
  noSuchCredential: (name: string, names: string[]) =>
    new UserError("no-such-credential", `The turn has no credential ${name}. It has: ${list(names)}.`),
  emptyThread: () => new UserError("empty-thread", "This thread has no checkpoint yet. Send an input first."),
  unknownThread: (id: string) => new UserError("unknown-thread", `This graph has no thread ${id}. Check the id.`),
  unknownCheckpoint: (id: string) =>
    new UserError("unknown-checkpoint", `This thread has no checkpoint ${id}. Choose one from its history.`),
  inputNotJson: (subject: string, cause: string) =>
    new UserError("input-not-json", `${subject} is not JSON (${cause}). Write an object such as {"key": "value"}.`),
  inputNotObject: (keys: string[]) =>
    new UserError(
      "input-not-object",
      `The input must be a JSON object. Give it some of the state's keys: ${list(keys)}.`,
    ),
  unknownSendInput: (node: string) =>
    new UserError(
      "unknown-send-input",
      `The server did not give the input of the Send to "${node}". Edit that input, choose other next nodes, or rewind and run the step before.`,
    ),
  nodeGone: (name: string) =>
    new UserError(
      "node-gone",
      `The pending node "${name}" is no longer in the graph. Put it back, choose another next node, rewind, or Restart.`,
    ),
  joinChanged: (name: string, arrived: string[]) =>
    new UserError(
      "join-changed",
      `The edges that join at "${name}" have changed since ${list(arrived)} reached it, so it would not run as it should. Put them back, rewind to before that, or Restart.`,
    ),
  deferChanged: (name: string) =>
    new UserError(
      "defer-changed",
      `"${name}" has gained or lost defer while its subgraph was under way. Put that back, rewind to before the subgraph, or Restart.`,
    ),
  subgraphBegun: (name: string) =>
    new UserError(
      "subgraph-begun",
      `A "${name}" task that this edit would renumber is inside a subgraph, which would start again. Rewind to before this step, and edit there.`,
    ),
  noRouter: () => new UserError("no-router", "No router chose the pending nodes. Choose the next node yourself."),
  routerThrew: (node: string, { name, message, source }: GraphError) =>
    new UserError(
      "router-threw",
      `The router after "${node}" threw ${name}: ${message}\nThe thread is unchanged.`,
      source,
    ),
  routerHangs: (node: string, seconds: number) =>
    new UserError(
      "router-hangs",
      `The router after "${node}" did not answer in ${seconds} s. Choose the next node yourself.`,
    ),
  callHasRun: () =>
    new UserError(
      "call-has-run",
      "That tool call has already run, and its result would not fit the edit. Rewind to before this step and edit it there, or remove the call.",
    ),
  someCallsAnswered: (node: string) =>
    new UserError(
      "some-calls-answered",
      `"${node}" may run every call of the message, also the one that you answered. Give all of their results in one edit, or remove that call.`,
    ),
  keepsOldCode: (node: string) =>
    new UserError(
      "keeps-old-code",
      `This needs the graph loaded again, which would lose the run that is paused in "${node}": its subgraph has no checkpoints. Step out of it first, or Reload.`,
    ),
  outdatedQuestion: (node: string) =>
    new UserError(
      "outdated-question",
      `The question of "${node}" shows values that have been edited since, and your answer would go to the new ones. Choose Ask Again (the langgraph/askAgain request), or Undo.`,
    ),
  unknownNode: (name: string, nodes: string[]) =>
    new UserError("unknown-node", `The graph has no node "${name}". Its nodes are: ${list(nodes)}.`),
  noRouting: () =>
    new UserError("no-routing", "The next node cannot be chosen before the input is applied. Step once, then choose."),
  stateless: (node: string) =>
    new UserError(
      "stateless-subgraph",
      `The subgraph in "${node}" was compiled without checkpoints, so LangGraph can only start it afresh. Rewind to before "${node}".`,
    ),
  noInterrupt: () =>
    new UserError(
      "no-interrupt",
      "No interrupt is waiting for an answer at the cursor. Continue, and answer when it asks.",
    ),
  noApproval: () => new UserError("no-approval", "No approval is waiting at the cursor. Continue, or step."),
  answered: () =>
    new UserError(
      "answered",
      "The node failed after its answer, and Continue gives it that answer again. To give another, choose Ask Again (the langgraph/askAgain request) first.",
    ),
  noFailedAnswer: () =>
    new UserError("no-failed-answer", "No node has failed after an answer at the cursor. Rewind to be asked again."),
  severalInterrupts: (ids: string[]) =>
    new UserError("several-interrupts", `Several interrupts are waiting. Give an interruptId, one of: ${list(ids)}.`),
  unknownInterrupt: (id: string, ids: string[]) =>
    new UserError("unknown-interrupt", `No interrupt ${id} is waiting. Answer one of: ${list(ids)}.`),
  unknownKey: (key: string, keys: string[]) =>
    new UserError("unknown-key", `The state has no key "${key}". Its keys are: ${list(keys)}.`),
  untracked: (key: string) =>
    new UserError(
      "untracked",
      `"${key}" is an untracked value, which no checkpoint holds, so it cannot be edited. Change the node that writes it.`,
    ),
  unknownPath: (path: string) => new UserError("unknown-path", `The state has no value at ${path}. Check the path.`),
  notASend: (taskId: string) =>
    new UserError(
      "not-a-send",
      `No pending Send with an object as input has the id ${taskId}. Leave taskId out to edit the state.`,
    ),
  notAMessage: (problem: string) =>
    new UserError(
      "not-a-message",
      `A message ${problem}. Write one as {"type": "human", "content": "…"}, with the type human, ai, tool or system.`,
    ),
  tooDeep: (limit: number) =>
    new UserError("too-deep", `The value is nested more than ${limit} levels deep. Flatten it.`),
  noConversation: (key?: string) =>
    new UserError(
      "no-conversation",
      `${key === undefined ? "The state has no" : `"${key}" is not a`} list of messages at this checkpoint. Edit the value instead.`,
    ),
  severalConversations: (keys: string[]) =>
    new UserError("several-conversations", `The state has several message lists. Give a key, one of: ${list(keys)}.`),
  unknownMessage: (id: string, key: string) =>
    new UserError(
      "unknown-message",
      `"${key}" has no message ${id} at this checkpoint. Read the state again for its ids.`,
    ),
  nothingToUndo: () =>
    new UserError("nothing-to-undo", "The cursor is not at an edit that still stands. Rewind to go further back."),
};
