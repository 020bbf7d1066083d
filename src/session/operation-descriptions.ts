/**
 * What each operation, argument and event means, for `scripts/reference.mjs`. The compiler demands a text for each.
 * The adapter does not import this file, so it costs a launch nothing.
 */
import type { EventName } from "../protocol/client/requests";
import type { OperationInput, OperationName } from "./operations";

/** Arguments that mean the same wherever they come. An operation may give one a text of its own. */
export const sharedArguments = {
  checkpointId:
    "In a request that reads, the checkpoint to read. The default is the cursor. In any other, [where you believe the cursor is](../protocol.md#when-a-request-fails).",
  stopId: "The status's `stopId` [at which the user asked for this](../protocol.md#when-a-request-fails).",
  threadId: "A thread of this graph. The default is the open one.",
  start: "The index at which a page begins, from 0.",
  count: "The most items that the page may have.",
  path: "A state key, followed by the keys and indexes below it.",
  key: "The state key of a list of messages. It is needed only where the state has several.",
  spelled: "Write a number that JSON would change, such as Python's `1.0`, [in its typed form](../protocol.md#values).",
  detailed: "Also list each place at which a value differs. Numbers are then written as with `spelled`.",
  preview: "Change nothing, and only answer what would happen.",
  withParents: "Inside a subgraph, remove the same messages from the graphs around it too.",
  keepPace: "Go on as the status's `pace` says, instead of continuing.",
};

type Texts<Name extends string> = { [Field in Name]: string };
type ArgumentOf<Name extends OperationName> = string extends keyof OperationInput<Name>
  ? never
  : keyof OperationInput<Name> & string;
type Shared = keyof typeof sharedArguments;

/** What it does, and the arguments that are its own. */
type Description<Name extends OperationName> = [Exclude<ArgumentOf<Name>, Shared>] extends [never]
  ? [does: string, fields?: Partial<Texts<ArgumentOf<Name>>>]
  : [does: string, fields: Texts<Exclude<ArgumentOf<Name>, Shared>> & Partial<Texts<ArgumentOf<Name>>>];

const STORE_ITEM = { namespace: "The labels of the item's namespace.", key: "The item's key." };
const SOURCE =
  "A checkpoints SQLite file, a LangGraph Server's address, or `\"graph\"` for the graph's own checkpointer.";
const RECORDED_CALL = {
  index: "The call's place in `langgraph/calls` at that checkpoint, from 0. By default, the first model call.",
  callId: "In place of `index`: the id of any model call on the way to that checkpoint.",
};
const CALL = "The `id` of a model call.";

/** The manifest describes the arguments of `launch`, and DAP those of its own requests. */
export const operationDescriptions: {
  [Name in OperationName]: Name extends `langgraph/${string}` ? Description<Name> : [does: string];
} = {
  launch: [
    "Loads the graph, and answers once it has loaded. With `command`, it starts that once the client is configured. It takes the [launch attributes](launch.md).",
  ],
  configurationDone: ["Starts the launch's input. With no input, it stops at once where the thread last stood."],
  restart: [
    "Reloads the code, and runs the launch's input, or else the turn's, on a branch from before that input. With `command`, it runs that again.",
  ],
  continue: [
    "Runs to the next stop. It retries a node that threw, approves an `interruptBefore`, and asks an `interrupt()` again.",
  ],
  next: ["Runs the pending step, with its subgraphs whole."],
  stepIn: ["Stops at a subgraph's first node. With a line debugger, it stops at a plain node's first line."],
  stepOut: ["Runs to the end of the subgraph."],
  stepBack: ["Moves the cursor to the previous checkpoint."],
  reverseContinue: ["Moves the cursor back to the last checkpoint at which a breakpoint holds."],
  pause: ["Stops before the next step."],
  setBreakpoints: ["With no line debugger, a breakpoint in a node's function stops before that node."],
  setFunctionBreakpoints: [
    "Stops before a node, named as `tools`, or as `research/tools` in a subgraph, or before a call, named as `tool:search`, `tool:*` or `model:*`.",
  ],
  setExceptionBreakpoints: ["With the filter `failedCalls`, stops when a model or tool call has thrown."],
  setDataBreakpoints: ["Stops once a node has changed a top-level key of the state."],
  evaluate: [
    "Evaluates an expression in the graph's language, with a copy of the state as `state`. The `clipboard` context gives the whole value as JSON.",
  ],

  "langgraph/status": ["Gives the session's graph, thread and cursor, and says why the run has stopped."],
  "langgraph/state": [
    "Gives the state at a checkpoint, with its pending tasks and open questions.",
    { key: "Give only a page of this list." },
  ],
  "langgraph/history": ["Lists a thread's checkpoints on every branch, oldest first."],
  "langgraph/turns": ["Lists a thread's turns on every branch, oldest first."],
  "langgraph/diagram": [
    "Gives the graph as Mermaid text, and as nodes and edges.",
    {
      folded: "The subgraphs to draw as one node, by path, or by key with `compact`.",
      compact: "Draw as the panel does. Each graph that a node calls has its own box, and middleware is folded.",
      withHooks: "With `compact`, the `graphKey` of each agent whose middleware is to be drawn.",
    },
  ],
  "langgraph/trace": [
    "Gives the way from the turn's input to a checkpoint, with visit counts and the edges taken.",
    { compact: "Name nodes by their keys in the compact diagram, instead of their paths." },
  ],
  "langgraph/overview": ["Gives what `langgraph/state` does, with a preview of each key in place of the values."],
  "langgraph/messages": ["Gives a page of a conversation, with each tool call beside its result."],
  "langgraph/children": ["Gives a page of the members of a value."],
  "langgraph/value": ["Gives one value whole."],
  "langgraph/table": [
    "Gives part of an array, a data frame or a list of records.",
    { rows: "The page of rows.", columns: "The page of columns." },
  ],
  "langgraph/embedded": [
    "Gives the base64 that [a reference](../protocol.md#values) in another response stands for.",
    { id: "The id in that reference." },
  ],
  "langgraph/changes": ["Says what the step that made a checkpoint changed, and gives each of its tasks."],
  "langgraph/compare": [
    "Says what differs between two checkpoints, by key and by message.",
    { from: "The checkpoint that counts as before.", to: "The checkpoint that counts as after." },
  ],
  "langgraph/origin": [
    "Finds the last step that wrote a value, also in a subgraph. `nodes` is empty for an input or an edit.",
    { key: "The state key.", messageId: "Ask about this message in it.", path: "Ask about this place below the key." },
  ],
  "langgraph/search": [
    "Finds the steps at which a text came into the thread, and those that lost it.",
    { text: "The text, in any letter case." },
  ],
  "langgraph/digest": [
    "Gives the text that `show` prints of the thread, with no credentials.",
    { step: "Only this step: its number, or a checkpoint's id. With `+1` after it, the step that is pending there." },
  ],
  "langgraph/calls": [
    "Lists the model and tool calls of the step that made a checkpoint.",
    {
      pending: "List the calls so far of the step that starts at the checkpoint instead.",
      brief: "Abbreviate values, and leave out what a model was sent.",
    },
  ],
  "langgraph/modelCall": [
    "Says what a model saw in one call, and how that differs from its call before.",
    { callId: "The `id` of a model call on the way to the checkpoint.", whole: "Do not abbreviate the reply." },
  ],
  "langgraph/callMessages": [
    "Gives a page of the messages that a model was sent.",
    { callId: CALL, whole: "Give them as they were sent, with nothing abbreviated and no made-up id." },
  ],
  "langgraph/tryCall": [
    "Sends a recorded model call again, through the same client and with the same tools. The thread is untouched and no tool runs. It fails only if no reply comes at all.",
    {
      ...RECORDED_CALL,
      input: "The messages, in place of the call's. A number stands for the call's message in that place, from 0.",
      settings: "Settings that go over the client's, such as `model` or `temperature`. `null` unsets one.",
      repeat: "How often to send it, all at once. By default, once.",
      timeout: "Seconds after which it answers with the replies that have come. By default, 300.",
    },
  ],
  "langgraph/replay": [
    "Runs threads again on today's code, in a process of its own, with calls answered from the record. It gives [the first difference](../regression-tests.md) of each.",
    {
      launch: "The attributes with which to load the graph. The default is the session's own.",
      threads:
        "Ids of stored threads, kept or exported files, and folders of kept files. The default is every stored thread of the graph.",
      ignore: "State keys that may differ. A member inside one is named as `key.member`.",
      ignoreText: "Regular expressions for text that may differ, in prompts and in the state.",
      accept: "Record the named files anew, with real model and tool calls.",
    },
  ],
  "langgraph/stopReplays": ["Cancels the replays that are under way."],
  "langgraph/stopTries": [
    "Has each `langgraph/tryCall` that is under way answer now, with the replies that have come.",
  ],
  "langgraph/takeReply": [
    "Runs a recorded model call's step again on a new branch, answers the call with a message, and stops after that step. The node's calls before it are answered from the record.",
    { ...RECORDED_CALL, output: "The reply, such as one of the `outputs` of `langgraph/tryCall`." },
  ],
  "langgraph/callOfMessage": [
    "Finds the call whose reply a message is. Failing that, it gives the last model call of the step that wrote the message, and `isExact` is false.",
    { key: "The state key of the list.", messageId: "The message's id." },
  ],
  "langgraph/heldCall": [
    "Gives the [call at which the run is held](../protocol.md#held-calls).",
    { brief: "Cut long texts and lists in `input`." },
  ],
  "langgraph/repeatedCalls": [
    "Lists the tool calls that the turn has made after a checkpoint, or on another branch. A run from there may make them again.",
  ],
  "langgraph/releaseCall": [
    "Lets the [held call](../protocol.md#held-calls) go, and continues. With no argument it is made as it is, or made again if it has failed.",
    {
      input: "Make it with these arguments or messages.",
      output: "Do not make it, and give this: a tool's result, or a model's message.",
      error: "Do not make it, and throw an error with this message.",
    },
  ],
  "langgraph/findings": [
    "Lists the thread's [findings](../findings.md).",
    { onBranch: "List only those on the way to the cursor, or to where the run last stood." },
  ],
  "langgraph/usage": ["Gives the tokens that the thread has used, in all and by node."],
  "langgraph/threads": ["Lists the graph's stored threads.", { everyGraph: "Also those of the store's other graphs." }],
  "langgraph/files": ["Lists the files whose change calls for a reload."],
  "langgraph/inputForm": ["Gives the schemas of the input and the context, recent inputs and a sample input."],
  "langgraph/recentInput": [
    "Gives a recent input whole, as it was typed.",
    { id: "An id from the input form's `abbreviatedInputs`." },
  ],
  "langgraph/settings": ["Gives the `configurable` and `context` that are in force at a checkpoint."],
  "langgraph/settingSets": ["Lists the project's named sets of settings."],

  "langgraph/store": [
    "Lists the long-term store as it was at a checkpoint. `supplied` means that the graph has none, and this is the debugger's. `changedSince` has what a run from there would find otherwise.",
  ],
  "langgraph/activity": [
    "Lists the store operations and custom events of the step that made a checkpoint, by task, those of its subgraphs too. Of more than 200 of a kind, a task keeps the first and the last 100.",
    { pending: "Take the step that is pending there instead.", taskId: "Only this task of the step." },
  ],
  "langgraph/putStoreItem": [
    "Writes an item of the long-term store. In the debugger's store that is an edit: a new checkpoint, and a stop with `goto`. A graph's own store is written at once, for every branch and thread.",
    { ...STORE_ITEM, value: "Its whole new value." },
  ],
  "langgraph/deleteStoreItem": ["Deletes an item of the long-term store, in the same way.", STORE_ITEM],
  "langgraph/sourceThreads": [
    "Lists an application's own threads, newest first. With `isPartial`, older ones are missing and are imported by id. A server's come in pages, failed and interrupted ones first.",
    {
      source: SOURCE,
      search: "On a server: a thread's id, `key=value` of its metadata, or any text in its metadata or state.",
      page: "On a server: the `nextPage` of the answer before.",
    },
  ],
  "langgraph/runNode": [
    "Runs one node on a copy of the cursor's state, and gives its update. It fails if the node throws or interrupts.",
    { node: "The node's path.", taskId: "Which of its pending `Send`s gives the input. The default is the first." },
  ],
  "langgraph/saveAsTest": [
    "Gives the text of a test for the step that made a checkpoint. It writes no file.",
    { taskId: "Test only this task.", file: "Where you will save the test, so that its imports fit." },
  ],

  "langgraph/send": [
    "Starts a new turn from the cursor.",
    {
      input: "The graph's input.",
      stopOnEntry: "Stop before the first node. The default is `false`.",
      configurable: "Replaces the launch's from this turn on.",
      context: "Replaces the launch's from this turn on.",
    },
  ],
  "langgraph/resume": [
    "Answers an `interrupt()` and continues. At an earlier checkpoint it answers one of `pastInterrupts` anew, on a branch.",
    { value: "The answer.", interruptId: "Which question it answers, where several are open." },
  ],
  "langgraph/resumeAll": ["Answers several questions and continues.", { answers: "The answers, by interrupt id." }],
  "langgraph/approve": ["Passes an `interruptBefore` or `interruptAfter`, and goes on at the status's `pace`."],
  "langgraph/askAgain": [
    "Runs a node again without its answers, if it failed after one or its question is out of date.",
  ],
  "langgraph/rewind": ["Moves the cursor, and runs nothing.", { checkpointId: "Where to go." }],
  "langgraph/edit": [
    "Replaces keys of the state.",
    { values: "The new values, by key.", taskId: "Edit the input of this pending `Send` instead." },
  ],
  "langgraph/setValue": ["Replaces one value at any depth.", { value: "The new value." }],
  "langgraph/removeMessages": [
    "Removes messages, with the tool calls and results that have to go with them.",
    { ids: "The messages' ids." },
  ],
  "langgraph/trimMessages": [
    "Keeps the leading system messages and the last few others.",
    { keep: "The most others to keep." },
  ],
  "langgraph/clearMessages": ["Removes all messages."],
  "langgraph/repairMessages": [
    "Mends what providers refuse, such as a tool call with no result.",
    { waiting: "Remove the last calls, which a pending node may still answer, or give them an error as their result." },
  ],
  "langgraph/undo": ["Takes back the newest edit that still stands, by another edit."],
  "langgraph/route": ["Replaces the pending nodes.", { next: 'The nodes to run next, or `["__end__"]` for none.' }],
  "langgraph/askRouter": ["Lets the routers that chose the pending nodes choose again. It runs them, and no node."],
  "langgraph/reload": [
    "Loads the code again and keeps the cursor. It stops with `goto` only if it did load.",
    {
      ifChanged:
        "Load only if a file has changed. During a run, or where loading may make calls, that is only noted in the status.",
      allowCalls: "Turn `allowCallsAtLoad` on for the rest of the session.",
    },
  ],
  "langgraph/configure": [
    "Sets the session's switches, also during a run, or [edits the turn's settings](../protocol.md#a-turns-settings).",
    {
      reuseModelReplies: "As the launch attribute.",
      reuseToolResults: "As the launch attribute.",
      streamTokens: "As the launch attribute.",
      configurable: "Replaces the turn's whole `configurable` from the cursor on.",
      context: "Replaces the turn's whole `context` from the cursor on.",
    },
  ],
  "langgraph/credentials": [
    "Gives the cursor's turn its credentials again.",
    { values: "The credentials, by their names in the status's `missingCredentials`, such as `configurable.api_key`." },
  ],
  "langgraph/saveSettingSet": [
    "Writes a named set of settings to the project's file. `hidden` names the credentials that it left out.",
    {
      name: "The set's name.",
      configurable: "Its `configurable`.",
      context: "Its `context`.",
      replace: "Replace a set of that name, which is otherwise refused.",
    },
  ],
  "langgraph/renameSettingSet": [
    "Renames a set, and keeps the file's comments.",
    { name: "Its present name.", to: "Its new name." },
  ],
  "langgraph/deleteSettingSet": ["Deletes a set, and keeps the file's comments.", { name: "The set's name." }],
  "langgraph/openThread": [
    "Switches to another thread.",
    {
      threadId: "The thread. The default is a new one.",
      graph:
        "Only in a session on an application: the key of the thread's graph. The default is the one that is shown.",
    },
  ],
  "langgraph/followCalls": [
    "In an application, leaves a call that has returned, so that the next one is shown. It runs nothing.",
  ],
  "langgraph/followStore": [
    "Announces what another process has added to the open thread. A cursor that stood at the thread's end moves with it.",
  ],
  "langgraph/importThread": [
    "Copies an application's thread, or what is new in it, and opens it.",
    { source: SOURCE, threadId: "The thread's id there." },
  ],
  "langgraph/applyToSource": ["Appends the cursor's state to the application's thread that was imported."],

  "langgraph/reply": [
    "Answers a `langgraph/prompt` event.",
    { id: "The prompt's id.", text: "The answer. Leave it out to cancel." },
  ],
  "langgraph/notebookCells": [
    "Gives a notebook's unsaved code cells, which then stand in for its file. It may come before `launch`, and loads nothing.",
    { path: "The notebook's file.", cells: "The text of each code cell. Leave it out to go back to the file." },
  ],
  "langgraph/lineDebuggers": [
    "Lists the [line debuggers](../protocol.md#line-debugging) that the client can start. Send it before `configurationDone`, and when they change.",
    {
      debuggers:
        "Each serves the graphs whose files have one of its `fileEndings`. With `hasBreakpoints` it is needed from the start, and not only for `stepIn`. `debugpyPath` is the folder of a debugpy to use where the user has none.",
    },
  ],
  "langgraph/lineSession": [
    "Says what has become of a line debugger's session.",
    {
      attachId: "The id from `langgraph/attach`.",
      state: "After `continued` the graph runs on too. After `stepped` it stops once the node has ended.",
    },
  ],
};

export const eventDescriptions: Texts<EventName> = {
  "langgraph/status": "The status has changed. It is not sent when only the cursor moves during a run.",
  "langgraph/checkpoint": "A checkpoint is on disk. During a run the cursor follows it.",
  "langgraph/checkpointChanged":
    "There is more to tell of a checkpoint, such as a finding, or that its pending step has failed, asked or gone on.",
  "langgraph/task": "A task has started or ended.",
  "langgraph/progress":
    "A task has sent custom events. `text` is the newest, as one line, and `count` their number so far.",
  "langgraph/token":
    "A piece of a model's reply has arrived, or all of one that was not streamed. Pieces with one `callId` make one reply.",
  "langgraph/replayed": "A replay has the result of one more thread: `done` of `total`.",
  "langgraph/call": "The application has begun or ended a call of a graph.",
  "langgraph/attach": "A line debugger is needed. Only a client that has listed one gets this.",
  "langgraph/prompt": "The user's code reads the terminal, and waits for `langgraph/reply`.",
  "langgraph/promptWithdrawn": "Nothing waits for that prompt's answer any more.",
};

/** The codes that a client can do more with than show the message. */
export const errorDescriptions = {
  "bad-arguments": "The arguments do not fit the request.",
  running: "The request changes something, and has to wait until the run has stopped.",
  "moved-on": "The session is no longer at the `stopId` or `checkpointId` that the request named.",
  "against-schema": "The graph's schema refuses the value or the context.",
  "wrong-shape": "The held call cannot take that input or output, and is still held.",
  "no-held-call": "The run is not held at a call.",
  "inexact-number": "JavaScript would round a number in the request.",
  "outdated-question": "The question quotes a value that an edit has replaced. Send `langgraph/askAgain`.",
  "needs-credentials": "The turn's settings had the credentials in `names`. Send `langgraph/credentials`.",
  cancelled: "DAP's `cancel` has ended the work with a server.",
  "source-moved-on": "The application's thread has changed since it was imported. Import it again.",
  "source-raced": "The change was written, but the application was running the thread and goes on without it.",
  "source-busy": "A run of the thread is under way on the server.",
  "apply-unconfirmed": "The update was sent to the server, and may have been written. Import the thread again.",
  "apply-differs": "The server took the update, but its result is not the one that was shown. Import the thread again.",
  "apply-not-imported":
    "The server has the change, but its new checkpoint could not be imported. Import the thread again.",
  "not-replayable": "The record cannot give the node what an earlier call gave it, so the reply cannot be taken.",
  "needs-call": "The graph needs the result of a call that loading left out. Reload with `allowCalls`.",
  "needs-answer": "A reload with only `ifChanged` would have to ask the user. The next run or plain reload asks.",
  "unknown-prompt": "The prompt that a reply names is not open.",
};
