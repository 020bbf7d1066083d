/** The user's files that the loaded code depends on, each as it was when it was read. */
import { statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { FilesNews } from "../../../protocol/runner/host-methods";
import { isLibrary, isScript } from "./paths";

type Read = FilesNews["read"][number];

const NOT_THE_USERS = /^\/(?:proc|dev|sys|etc|private\/etc)\/|[/\\](?:\.cache|Library\/Caches)[/\\]/;
const project = process.cwd();

const known = new Map<string, "read" | "written">();
let news: FilesNews = { read: [], written: [] };
let fromHooks: MessagePort | undefined;
let toMainThread: MessagePort | undefined;

/** Whether a read of it would be news. */
export function isUnknown(path: string): boolean {
  if (known.has(path) || isLibrary(path) || dirname(path) === __dirname) return false;
  // The project itself may lie in such a folder.
  const rest = path.startsWith(project + sep) ? `.${path.slice(project.length)}` : path;
  return isScript(path) || !NOT_THE_USERS.test(rest);
}

/** To be called before the file is read: a change in between then shows as one. */
export function noteRead(path: string): void {
  receiveReads();
  const stamp = isUnknown(path) && stampOf(path);
  if (stamp) add({ path, stamp });
}

export function noteWritten(path: string): void {
  receiveReads();
  if (known.get(path) === "read" || basename(path).includes(".env")) news.written.push(path);
  known.set(path, "written");
}

export function takeNews(): FilesNews | undefined {
  receiveReads();
  if (news.read.length === 0 && news.written.length === 0) return undefined;
  const taken = news;
  news = { read: [], written: [] };
  return taken;
}

/** A port for `forwardReads`, on the thread of the ES module hooks. */
export function openReads(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  fromHooks = port1;
  return port2;
}

export function forwardReads(port: MessagePort): void {
  toMainThread = port;
}

function receiveReads(): void {
  for (let read; fromHooks && (read = receiveMessageOnPort(fromHooks));) add(read.message as Read);
}

function add(read: Read): void {
  if (known.has(read.path)) return;
  known.set(read.path, "read");
  if (toMainThread) toMainThread.postMessage(read);
  else news.read.push(read);
}

function stampOf(path: string): string | undefined {
  try {
    const status = statSync(path, { bigint: true });
    return status.isFile() ? `${status.mtimeNs}:${status.size}` : undefined;
  } catch {
    return undefined;
  }
}
