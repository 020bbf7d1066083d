/** Why a runner cannot start, or has ended. */
import { UserError } from "../../protocol/errors";

const ANOTHER = 'name another with the "runtimeExecutable" attribute';

export const targetErrors = {
  cannotStart: (executable: string, cause: string) =>
    new UserError(
      "runtime-missing",
      `Cannot start ${executable} (${cause}). Check that it is a program that runs, or ${ANOTHER}.`,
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
