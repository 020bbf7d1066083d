/** Line breakpoints through debugpy itself, attached as the editor would attach it. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { StreamMessageReader, StreamMessageWriter, type Message } from "vscode-jsonrpc/node";
import type { AttachEvent } from "../../src/protocol/client/line-debugging";
import { debug, FIXTURES } from "../support/languages";
import { FRESH_PYTHON } from "../support/python";

const FILE = join(FIXTURES, "python/kinds.py");
const lineOf = (text: string) => readFileSync(FILE, "utf8").split(text)[0]!.split("\n").length;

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

describe("line debugging in Python", () => {
  test("debugpy stops at a node's first line and at a line breakpoint, and ends with the runner", async () => {
    const client = await debug(FRESH_PYTHON, "python/kinds:stepped_by_line", { n: 20 });
    const debuggers = [{ fileEndings: [".py"], installed: true, hasBreakpoints: true }];
    await client.request("langgraph/lineDebuggers", { debuggers });
    const { attachId, configuration } = await client.until(() => client.bodies<AttachEvent>("langgraph/attach")[0]);
    const address = configuration.connect as { host: string; port: number };
    expect(address.host).toBe("127.0.0.1");
    // Unless it is told not to, the editor's Python debugger shows the output a second time.
    expect(configuration.redirectOutput).toBe(false);

    const debugpy = connectToDebugpy(address);
    await debugpy.request("initialize", { adapterID: "debugpy", pathFormat: "path", linesStartAt1: true });
    const attached = debugpy.request("attach", configuration);
    await debugpy.event("initialized");
    const line = lineOf('return {"n": doubled}');
    await debugpy.request("setBreakpoints", { source: { path: FILE }, breakpoints: [{ line }] });
    // A node breakpoint, which the editor sends to every session.
    await debugpy.request("setFunctionBreakpoints", { breakpoints: [{ name: "double" }] });
    await debugpy.request("configurationDone");
    await attached;
    await client.request("langgraph/lineSession", { attachId, state: "attached" });

    await client.request("stepIn", { threadId: 1 });
    const entered = await debugpy.stop();
    expect(entered.frames).toMatchObject([{ name: "add_one", line: lineOf('raised = state["n"] + 1') }]);
    expect(await client.values()).toMatchObject({ n: 20 });
    await debugpy.request("continue", { threadId: entered.threadId });
    expect((await client.stopped()).reason).toBe("step");

    await client.request("continue", { threadId: 1 });
    const hit = await debugpy.stop();
    expect(hit.frames).toMatchObject([{ name: "double", line }]);
    expect(await debugpy.request("evaluate", { expression: "doubled", frameId: hit.frames[0]!.id })).toMatchObject({
      result: "42",
    });

    await client.close();
    await debugpy.event("terminated");
    void debugpy.request("disconnect").catch(() => {});
    await once(debugpy.socket, "close");
  });
});
