/** What each command of the palette does, by group. A manifest has no place for that. */
export const COMMAND_GROUPS = {
  Start: {
    runGraph:
      "Opens the active file's graph, or else the workspace's only one, or the one that you choose. Nothing runs yet.",
    debugApplication:
      "Starts a command, such as `npm run dev`, and debugs the graphs that it calls. See [Inside an application](../applications.md).",
    reopenThread: "Opens the last graph again, on its last thread.",
    runExample: "Runs a small built-in graph, which needs no key and no installation.",
    getStarted: "Opens a short tour in the editor.",
  },
  "The panel": {
    showGraph: "Brings the diagram and the timeline into view.",
    openState: "Opens the state in a tab beside the diagram.",
    sendInput: "Puts the focus in the input box below the diagram.",
    attachImage: "Adds an image to the message that you are writing.",
    exportMermaid: "Saves the diagram as Mermaid text.",
    exportSvg: "Saves the diagram as a picture.",
  },
  Nodes: {
    findNode: "Goes to a node on the diagram, and unfolds what hides it.",
    toggleNodeBreakpoint: "Sets or removes the breakpoint before a node.",
    editNodeBreakpoint: "Gives that breakpoint a condition or a hit count.",
    goToNode: "Opens a node's function.",
    route: "Replaces the pending nodes, whatever the router chose.",
    runNode: "Shows what a node returns for the state in view, and leaves the thread as it is.",
  },
  Checkpoints: {
    searchInThread: "Finds the step that first wrote a text, and the one that lost it.",
    rewind: "Goes back to a checkpoint, and runs nothing.",
    compare: "Shows what differs from another checkpoint, of any thread.",
    openDiff: "Shows that comparison in VS Code's diff editor.",
    saveAsTest: "Writes a step as a test for Vitest, Jest, `node --test` or pytest.",
  },
  "The state": {
    editState: "Opens the state in a JSON tab. Saving the tab applies the edit.",
    removeMessages: "Removes the messages that you choose. A tool call and its results go together.",
    trimMessages: "Removes all but the leading system messages and the last few others.",
    clearMessages: "Removes all messages.",
    repairMessages: "Mends what providers refuse, such as a tool call with no result.",
    undo: "Takes back the last edit of the state.",
  },
  "Trying a fix": {
    reload: "Loads the code again, and keeps the thread.",
    toggleReuseToolResults: "Sets whether a tool call that the thread has made before is answered from the record.",
    toggleReuseModelReplies: "Sets whether a model call that the thread has made before is answered from the record.",
  },
  Threads: {
    newThread: "Starts an empty thread of the open graph.",
    switchThread: "Goes to another thread of the open graph.",
    openThread: "Opens a stored thread of any graph.",
    renameThread: "Gives a thread a name.",
    deleteThread: "Deletes threads with all their branches.",
    deleteOldThreads: "Deletes threads by age.",
    copyForAgent: "Puts a thread's digest on the clipboard.",
    exportThread: "Writes a thread to one file.",
    keepThread: "Writes a thread to a file in the project, which the Testing view replays.",
    acceptKeptThread: "Records a kept thread anew, with real calls.",
    importThread: "Adds the thread in such a file.",
    searchThreads: "Lists only the threads that have a text.",
    clearSearch: "Lists all threads again.",
    refreshThreads: "Looks for graphs and threads again.",
  },
  "An application's threads": {
    importApplicationThread: "Copies a thread from your application's checkpointer, or from a LangGraph Server.",
    applyToSource: "Appends the state in view to the thread that it was copied from.",
  },
};

/** VS Code binds these to its own debug commands. */
export const DEBUG_KEYS = [
  ["F5", "Continue"],
  ["F10", "Step Over, which the panel calls Step"],
  ["F11", "Step Into"],
  ["Shift+F11", "Step Out"],
  ["F6", "Pause"],
  ["Ctrl+Shift+F5", "Restart"],
  ["Shift+F5", "Stop"],
];

/** The webviews handle these. */
export const PANEL_KEYS = [
  ["the diagram", "arrows", "move from node to node"],
  ["the diagram", "Enter", "opens the node's menu"],
  ["the diagram", "F9", "toggles the node's breakpoint"],
  ["the diagram", "Shift+arrows, `+`, `-`, `0`", "pan, zoom and fit"],
  ["the diagram", "`/`", "finds a node by name"],
  ["the timeline", "Up, Down, Page Up, Page Down, Home, End", "go to another step"],
  ["the timeline", "Left, Right", "fold and unfold"],
  ["the panel", "Ctrl+F", "searches the thread"],
  ["an edit", "Ctrl+Enter, Escape", "save, cancel"],
];
