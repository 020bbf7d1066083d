/** Why a stored thread cannot be managed, or a thread file cannot be read. */
import { UserError } from "../../protocol/errors";

export const threadErrors = {
  unknown: (graph: string, id: string) =>
    new UserError("unknown-thread", `No thread ${id} of ${graph} is stored here. "threads list" shows those that are.`),
  unreadable: (file: string, cause: string) =>
    new UserError("thread-file-unreadable", `Cannot read ${file} (${cause}). Check the path.`),
  unwritable: (file: string, cause: string) =>
    new UserError("thread-file-unwritable", `Cannot write ${file} (${cause}). Choose another place.`),
  stopped: (file: string) => new UserError("export-stopped", `The export was stopped, and ${file} was not written.`),
  noRoom: (cause: string) =>
    new UserError(
      "thread-file-no-room",
      `The thread file cannot be unpacked (${cause}). Free as much space as it takes in the temporary folder.`,
    ),
  notAThreadFile: (file: string) =>
    new UserError(
      "not-a-thread-file",
      `${file} is not a thread file. Choose one that Export Thread wrote, or give an application's database as "importFrom".`,
    ),
  graphMissing: (file: string, graph: string) =>
    new UserError(
      "unknown-graph",
      `${file} is a thread of ${graph}, which this project lacks. Nothing was imported. Choose the project with --cwd, or name the graph that it is for with --graph.`,
    ),
  newer: (file: string, version: number) =>
    new UserError(
      "thread-file-newer",
      `${file} was written by a newer version of the debugger (format ${version}). Update the debugger.`,
    ),
  damaged: (file: string, cause: string) =>
    new UserError(
      "thread-file-damaged",
      `${file} is damaged (${cause}). Nothing was imported. Export the thread again.`,
    ),
};
