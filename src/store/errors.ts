/** What can go wrong with the store. */
import { messageOf, UserError } from "../protocol/errors";

/** SQLite's primary result codes. */
const ERROR = 1;
const BUSY = 5;
const READONLY = 8;
const IOERR = 10;
const CORRUPT = 11;
const FULL = 13;
const CANTOPEN = 14;
const NOTADB = 26;

const CODES: Record<string, number> = { ERROR, BUSY, READONLY, IOERR, CORRUPT, FULL, CANTOPEN, NOTADB };
const ELSEWHERE = 'or choose another folder with the "storage" attribute';

export const storeErrors = {
  newer: (file: string, version: number) =>
    new UserError(
      "store-newer",
      `${file} was written by a newer version of the debugger (format ${version}). Update the debugger, ${ELSEWHERE}.`,
    ),
  damaged: (file: string, cause: string) =>
    new UserError("store-damaged", `${file} is damaged (${cause}). It was left as it is. Move it away, ${ELSEWHERE}.`),
  unwritable: (file: string, cause: string) =>
    new UserError(
      "store-unwritable",
      `Cannot write to ${file} (${cause}). Free some space or allow writing, ${ELSEWHERE}.`,
    ),
  busy: (file: string) =>
    new UserError(
      "store-busy",
      `${file} is busy: another process has held it for too long. Close the program that has it open, then try again.`,
    ),
  noDriver: (cause: string) =>
    new UserError(
      "no-sqlite",
      `SQLite is not available (${cause}). Use Node 22.13 or later, or run "npm rebuild better-sqlite3".`,
    ),
  threadInUse: (id: string) =>
    new UserError(
      "thread-in-use",
      `Thread ${id} is in use by another debug session, so it can only be read here. Stop that session, or use another thread.`,
    ),
};

/** `node:sqlite` gives a number, and `better-sqlite3` a name. */
function resultCode(error: unknown): number | undefined {
  const { errcode, code } = error as { errcode?: number; code?: unknown };
  return errcode === undefined ? CODES[String(code).split("_")[1] ?? ""] : errcode & 0xff;
}

export function isBusy(error: unknown): boolean {
  return resultCode(error) === BUSY;
}

export function isNoDatabase(error: unknown): boolean {
  return resultCode(error) === NOTADB;
}

/** Explains a fault of the file or the disk, and leaves any other error as it is. */
export function explained(error: unknown, file: string): unknown {
  const code = resultCode(error);
  if (code === BUSY) return storeErrors.busy(file);
  // The statements are fixed, so a plain error means that a table or a column is not as it was made.
  if (code === ERROR || code === CORRUPT || code === NOTADB) return storeErrors.damaged(file, messageOf(error));
  const isSystemError = error instanceof Error && "syscall" in error;
  return code !== undefined || isSystemError ? storeErrors.unwritable(file, messageOf(error)) : error;
}
