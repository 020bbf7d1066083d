/** The two private pipes on which the host waits for runners. */
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../protocol/errors";
import { targetErrors } from "./errors";
import type { Pipes } from "./link";

/** A socket's whole path has at most 103 bytes on macOS, and a longer one is cut without a word. */
const LONGEST_SOCKET_FOLDER = 80;

export interface Listening {
  address: string;
  /** For what goes to a runner, and for what comes from it. */
  servers: Server[];
  /** The connections that there are stay open. */
  stop(): void;
}

export function listenForRunners(onConnection: (socket: Socket, end: keyof Pipes) => void): Listening {
  const folder = process.platform === "win32" ? undefined : socketFolder();
  const address = folder ? join(folder, "pipe") : `\\\\.\\pipe\\langgraph-debugger-${randomUUID()}`;
  const servers = [
    createServer((socket) => onConnection(socket, "toRunner")).listen(`${address}-in`),
    createServer((socket) => onConnection(socket, "fromRunner")).listen(`${address}-out`),
  ];
  function stop(): void {
    for (const server of servers) server.close();
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
  return { address, servers, stop };
}

function socketFolder(): string {
  const parent = Buffer.byteLength(tmpdir()) > LONGEST_SOCKET_FOLDER ? "/tmp" : tmpdir();
  try {
    return mkdtempSync(join(parent, "lgd-"));
  } catch (error) {
    throw targetErrors.noPipes(messageOf(error));
  }
}
