/** Reads a client's messages. A plain `JSON.parse` would turn the `1.0` in a typed value into `1`. */
import type { Readable } from "node:stream";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { readFrames } from "../protocol/frames";
import { parseTypedJson } from "../protocol/typed-json";

/** The arguments of each request that go to the graph. */
const TYPED_ARGUMENTS = new Map([
  ["launch", ["input"]],
  ["langgraph/send", ["input"]],
  ["langgraph/resume", ["value"]],
  ["langgraph/resumeAll", ["answers"]],
  ["langgraph/edit", ["values"]],
  ["langgraph/setValue", ["value"]],
  ["langgraph/releaseCall", ["input", "output"]],
]);

type Request = Partial<Pick<DebugProtocol.Request, "command">> & { arguments?: Record<string, unknown> };

function parseMessage(text: string): DebugProtocol.ProtocolMessage {
  const message = JSON.parse(text) as Request | null;
  for (const name of TYPED_ARGUMENTS.get(message?.command ?? "") ?? []) {
    if (message?.arguments?.[name] === undefined) continue;
    message.arguments[name] = (parseTypedJson(text) as Request).arguments![name];
  }
  return message as DebugProtocol.ProtocolMessage;
}

/**
 * Each message is handed on at once, so none is overtaken by the stream's end, as with vscode-jsonrpc's reader.
 * `onEnd` is called when the stream closes, or a message is damaged.
 */
export function readMessages(
  input: Readable,
  onMessage: (message: DebugProtocol.ProtocolMessage) => void,
  onEnd: () => void,
): void {
  input.on("close", onEnd).on("error", onEnd);
  readFrames(input, (body) => {
    try {
      if (body.length > 0) onMessage(parseMessage(body.toString()));
    } catch {
      onEnd();
    }
  });
}
