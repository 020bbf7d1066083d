/** Notices the files that are read while a module is imported, and those that the process writes. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isUnknown, noteRead, noteWritten } from "./dependencies";
import { isLibrary } from "./paths";

type Observer = (...args: unknown[]) => void;

const DEEPEST_IMPORT_FRAMES = 100;

let imports = 0;

/** Whatever is read counts, until the function that this returns is called. */
export function beginImport(): () => void {
  imports++;
  return () => void imports--;
}

export function asImport<Result>(work: () => Result): Result {
  const end = beginImport();
  try {
    return work();
  } finally {
    end();
  }
}

export function hookFiles(): void {
  const onSecond: Observer = (_source, target) => onWrite(target);
  const observers: Record<string, Observer> = {
    readFile: onRead,
    createReadStream: onRead,
    open: (file, flags) => (opensToWrite(flags) ? onWrite(file) : onRead(file)),
    writeFile: onWrite,
    appendFile: onWrite,
    createWriteStream: onWrite,
    truncate: onWrite,
    utimes: onWrite,
    unlink: onWrite,
    rm: onWrite,
    copyFile: onSecond,
    cp: onSecond,
    rename: (source, target) => [source, target].forEach(onWrite),
  };
  for (const [name, observer] of Object.entries(observers)) {
    observe(fs, name, observer);
    observe(fs, `${name}Sync`, observer);
    observe(fs.promises, name, observer);
  }
  observe(process, "loadEnvFile", (file) => onRead(file ?? ".env"));
  syncBuiltinESMExports();
}

/** A proxy keeps the function's name, length and `promisify` symbols. */
function observe(owner: object, name: string, observer: Observer): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== "function") return;
  const apply = (target: typeof original, self: unknown, args: unknown[]): unknown => {
    try {
      observer(...args);
    } catch {
      // Node has its own error for a bad argument.
    }
    return Reflect.apply(target, self, args);
  };
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

function onRead(file: unknown): void {
  const path = pathOf(file);
  if (path && isUnknown(path) && (imports > 0 || isInModuleBody())) noteRead(path);
}

function onWrite(file: unknown): void {
  const path = pathOf(file);
  // A default that a module writes where the file is missing is the user's to edit.
  if (path && (imports === 0 || fs.existsSync(path))) noteWritten(path);
}

function opensToWrite(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR } = fs.constants;
  return typeof flags === "number"
    ? (flags & (O_WRONLY | O_RDWR)) !== 0
    : typeof flags === "string" && /[wa+]/.test(flags);
}

function pathOf(file: unknown): string | undefined {
  if (file instanceof URL) return fileURLToPath(file);
  return typeof file === "string" || Buffer.isBuffer(file) ? resolve(String(file)) : undefined;
}

/** Node has no hook around the running of an ES module, but its body is a nameless function at the file's start. */
function isInModuleBody(): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, sites) => sites;
  Error.stackTraceLimit = DEEPEST_IMPORT_FRAMES;
  try {
    return (new Error().stack as unknown as NodeJS.CallSite[]).some((site) => {
      const file = site.getFileName();
      const isAtStart = site.getEnclosingLineNumber() === 1 && site.getEnclosingColumnNumber() === 1;
      return isAtStart && !site.getFunctionName() && file?.startsWith("file:") && !isLibrary(file);
    });
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
