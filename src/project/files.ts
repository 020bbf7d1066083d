/** Looking around in a project's folders. */
import { readFileSync, realpathSync, statSync, type BigIntStats } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errors } from "./errors";

export function isFile(path: string): boolean {
  return kindOf(path) === "file";
}

export function isFolder(path: string): boolean {
  return kindOf(path) === "folder";
}

function kindOf(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

/** The folder and those above it, nearest first. */
export function foldersUp(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUp(parent)];
}

/** The folder itself counts. On Windows, no relative path leads to another drive. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export function nearestFile(folder: string, ...names: string[]): string | undefined {
  return foldersUp(folder)
    .flatMap((each) => names.map((name) => join(each, name)))
    .find(isFile);
}

/** Paths written on Windows work everywhere. VS Code writes `c:` where Node writes `C:`, which loads a library twice. */
export function absolute(base: string, path: string): string {
  return asOnDisk(resolve(base, path.replaceAll("\\", "/")).replace(/^[a-z]:/, (drive) => drive.toUpperCase()));
}

/** Windows and macOS find a file in any case, but each spelling would be another module and another graph. */
function asOnDisk(path: string): string {
  if (process.platform === "linux") return path;
  try {
    const real = realpathSync.native(path);
    if (real.toLowerCase() === path.toLowerCase()) return real;
    // A link on the way stays as it was named.
    const name = basename(real).toLowerCase() === basename(path).toLowerCase() ? basename(real) : basename(path);
    return dirname(path) === path ? path : join(asOnDisk(dirname(path)), name);
  } catch {
    return path;
  }
}

export function readText(path: string): string {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw errors.unreadable(path, (error as NodeJS.ErrnoException).code);
  }
  if (text.includes("\0")) throw errors.notText(path);
  return text;
}

export function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A copy or a checkout can keep a file's time and size, but not the time of its inode's change. */
export function stampOf({ mtimeNs, ctimeNs, size }: BigIntStats): string {
  return `${mtimeNs}:${ctimeNs}:${size}`;
}

/** `read`, but for the file that it last read, while that is unchanged. */
export function untilChanged<Content>(read: (path: string) => Content): (path: string) => Content {
  let last: { path: string; stamp?: string; content: Content } | undefined;
  return (path) => {
    const stats = statsOf(path);
    const stamp = stats && stampOf(stats);
    if (last?.path !== path || last.stamp !== stamp) last = { path, stamp, content: read(path) };
    return last.content;
  };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
