/** Playwright's line to the browser, less the commands that cost much and serve no test. */
import { once } from "node:events";
import type { ConnectOverCDPTransport } from "playwright-core";
import { WebSocket } from "ws";

/**
 * With the first, the browser would copy out all that the workbench and its server say to each other. The second is a
 * quarter of all commands, and frees only a handle.
 */
const SPARED = ["Network.enable", "Runtime.releaseObject"];

export async function transportTo(url: string): Promise<ConnectOverCDPTransport> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  await once(socket, "open");
  const deliver = (message: object) => setImmediate(() => transport.onmessage?.(message));
  const transport: ConnectOverCDPTransport = {
    send(message) {
      const { id, method, sessionId } = message as { id: number; method: string; sessionId?: string };
      if (SPARED.includes(method)) deliver({ id, sessionId, result: {} });
      else socket.send(JSON.stringify(message));
    },
    close: () => socket.close(),
  };
  socket.on("message", (data: Buffer) => deliver(JSON.parse(data.toString())));
  socket.on("close", () => setImmediate(() => transport.onclose?.()));
  return transport;
}
