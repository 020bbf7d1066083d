/** The one DAP thread, its stack of nodes, and the error at its top. */
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as z from "zod";
import type { SourceLocation } from "../protocol/graph";
import { END, START } from "../protocol/names";
import { placeInFile } from "../session/inspect/cell-lines";
import { errorAt } from "../session/inspect/state";
import { cycleOf } from "../session/inspect/status";
import { pendingAt } from "../session/position";
import { adapterErrors } from "./errors";
import { handler, type Context, type Handlers } from "./handlers";

export const THREAD_ID = 1;

export function placeOf(
  { client }: Context,
  location: SourceLocation | undefined,
): Pick<DebugProtocol.StackFrame, "source" | "line" | "column"> {
  if (!location) return { line: 0, column: 0 };
  const { path, cell } = location;
  const file = { name: basename(path), path: client.pathFormat === "uri" ? pathToFileURL(path).href : path };
  const inCell = {
    name: `${file.name}, cell ${cell}`,
    adapterData: { cell, line: location.line, column: location.column },
  };
  // Any editor can open a notebook as text. One that shows cells goes by `adapterData`.
  const { line, column = 1 } = cell === undefined ? location : placeInFile(path, cell, location.line);
  return {
    source: cell === undefined ? file : { ...file, ...inCell },
    line: line - (client.linesStartAt1 === false ? 1 : 0),
    column: column - (client.columnsStartAt1 === false ? 1 : 0),
  };
}

function framesOf(context: Context): DebugProtocol.StackFrame[] {
  const scene = context.session.scene();
  const { shapes, position } = scene;
  const { heldCall, isAtCall } = context.session.focus.liveness;
  const call = isAtCall ? heldCall : undefined;
  if (position.length === 0) return [{ id: 1, name: START, line: 0, column: 0 }];
  return position.toReversed().map((level, index, levels) => {
    const { graphPath } = level.checkpoint;
    const pending = pendingAt(level);
    const stopped = pending.find(({ status }) => status === "failed" || status === "interrupted");
    const task = call?.live.task ?? stopped ?? pending[0];
    const name = levels[index - 1]?.checkpoint.graphPath.at(-1) ?? (task ?? level.checkpoint.tasks[0])?.name ?? END;
    const error = call?.gate.error ?? (task?.status === "failed" ? task.error : undefined);
    const thrownAt = index === 0 ? error?.source : undefined;
    return { id: index + 1, name, ...placeOf(context, thrownAt ?? shapes.node(graphPath, name)?.source) };
  });
}

export const stackHandlers: Handlers = {
  threads: handler(z.object({}), (context) => ({
    threads: [{ id: THREAD_ID, name: context.session.isLoaded ? context.session.target.identity.name : "graph" }],
  })),

  stackTrace: handler(
    z.object({ startFrame: z.number().default(0), levels: z.number().optional() }),
    (context, { startFrame, levels }) => {
      const frames = framesOf(context);
      return {
        stackFrames: frames.slice(startFrame, levels ? startFrame + levels : undefined),
        totalFrames: frames.length,
      };
    },
  ),

  exceptionInfo: handler(z.object({}), ({ session }) => {
    const scene = session.scene();
    const error = errorAt(scene);
    if (!error) throw adapterErrors.noError();
    const cycle = cycleOf(scene);
    return {
      exceptionId: error.name,
      description: cycle ? `${error.message}\nThe cycle: ${[...cycle, cycle[0]].join(" → ")}` : error.message,
      breakMode: "always",
      details: { message: error.message, typeName: error.name, stackTrace: error.stack },
    };
  }),
};
