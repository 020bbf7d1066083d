/** Attaches debugpy itself to a Python process, as the editor would. */
import { connect } from "node:net";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { expect, onTestFinished } from "vitest";
import { StreamMessageReader, StreamMessageWriter, type Message } from "vscode-jsonrpc/node";
import type { AttachEvent } from "../../src/protocol/client/line-debugging";
import type { Client } from "./dap";

function connectToDebugpy(address: { host: string; port: number }) {
  const socket = connect(address);
  onTestFinished(() => void socket.destroy());
  const writer = new StreamMessageWriter(socket);
  const received: Partial<DebugProtocol.Response & DebugProtocol.Event>[] = [];
  new StreamMessageReader(socket).listen((message) => received.push(message as object));
  let lastSeq = 0;

  async function take(matches: (message: (typeof received)[number]) => boolean) {
    await expect.poll(() => received.some(matches)).toBe(true);
    return received.splice(received.findIndex(matches), 1)[0]!.body;
  }
  function request(command: string, args: object = {}) {
    const seq = ++lastSeq;
    void writer.write({ seq, type: "request", command, arguments: args } as unknown as Message);
    return take(({ request_seq }) => request_seq === seq);
  }
  const event = (name: string) => take((message) => message.event === name);
  async function stop() {
    const { threadId } = await event("stopped");
    return { threadId, frames: (await request("stackTrace", { threadId })).stackFrames as DebugProtocol.StackFrame[] };
  }
  return { socket, request, event, stop };
}

export async function attachDebugpy(
  client: Client,
  setBreakpoints: (debugpy: ReturnType<typeof connectToDebugpy>) => Promise<unknown>,
) {
  const debuggers = [{ fileEndings: [".py"], installed: true, hasBreakpoints: true }];
  await client.request("langgraph/lineDebuggers", { debuggers });
  const { attachId, configuration } = await client.until(() => client.bodies<AttachEvent>("langgraph/attach")[0]);
  const debugpy = connectToDebugpy(configuration.connect as { host: string; port: number });
  await debugpy.request("initialize", { adapterID: "debugpy", pathFormat: "path", linesStartAt1: true });
  const attached = debugpy.request("attach", configuration);
  await debugpy.event("initialized");
  await setBreakpoints(debugpy);
  await debugpy.request("configurationDone");
  await attached;
  await client.request("langgraph/lineSession", { attachId, state: "attached" });
  return { debugpy, configuration };
}
