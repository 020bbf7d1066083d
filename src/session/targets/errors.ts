/** Why a runner cannot start, or has ended. */
import type { Binding } from "../../project/bindings";
import { UserError } from "../../protocol/errors";
import type { SourceLocation } from "../../protocol/graph";

export const ALLOW_CALLS = 'set "allowCallsAtLoad": true in the launch configuration';
const ANOTHER = 'name another with the "runtimeExecutable" attribute';

function choices(graphs: string[]): string {
  return graphs.length > 0 ? `Its graphs are: ${graphs.join(", ")}.` : "No graph was found in it.";
}

export const targetErrors = {
  noBinding: (file: string, { name, cell }: Required<Binding>, cells: number, graphs: string[]) =>
    new UserError(
      "no-graph",
      (cell >= 1 && cell <= cells
        ? `Cell ${cell} of ${file} does not bind "${name}".`
        : `${file} has no cell ${cell} to bind "${name}": it has ${cells}.`) +
        ` Only code cells count, from 1. ${choices(graphs)}`,
    ),
  bindingGone: (file: string, { name, cell }: Required<Binding>, graphs: string[]) =>
    new UserError(
      "no-graph",
      `The cell that bound "${name}", last seen as cell ${cell} of ${file}, is gone or no longer binds it. Undo that change, or run another graph. ${choices(graphs)}`,
    ),
  tooLarge: () =>
    new UserError(
      "too-large",
      "The value is too large to hand to the graph's process at once. Use a smaller part of it.",
    ),
  needsCall: (cause: string, source: SourceLocation | undefined) =>
    new UserError("needs-call", `${cause}\nTo have that call made at each load, ${ALLOW_CALLS}.`, source),
  lookNeedsCall: () =>
    new UserError(
      "runner-ended",
      "The graph's process has ended, and loading the graph again makes calls. Reload it, or run it, to have them made.",
    ),
  cannotStart: (executable: string, cause: string) =>
    new UserError(
      "runtime-missing",
      `Cannot start ${executable}: ${cause}. Check that it is a program that runs, or ${ANOTHER}.`,
    ),
  environmentTooLarge: (executable: string, name: string, length: number) =>
    new UserError(
      "environment-too-large",
      `Cannot start ${executable}: its environment is larger than the system allows. The longest variable is ${name}, with ${length} characters. Move that value to a file that the graph reads.`,
    ),
  noPipes: (cause: string) =>
    new UserError(
      "no-pipes",
      `Cannot open a pipe to the graph's process (${cause}). Set TMPDIR to a folder that you can write to.`,
    ),
  neverConnected: (executable: string, how: string, output: string) =>
    new UserError(
      "runtime-failed",
      `${executable} ${how} before it began to load the graph. Check that it is the project's Node or Python, and "runtimeArgs", or ${ANOTHER}.${output && `\n${output}`}`,
    ),
  ended: (how: string, output: string) =>
    new UserError(
      "runner-ended",
      `The graph's process ${how}. Look in its output for a crash or a call to exit, then run again.${output && `\n${output}`}`,
    ),
};
