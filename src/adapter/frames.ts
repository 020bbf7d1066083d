/** Reads a client's messages. A plain `JSON.parse` would turn the `1.0` in a typed value into `1`. */
import type { Readable } from "node:stream";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { parseTypedJson } from "../protocol/typed-json";

/** The argument of each request that goes to the graph. */
const TYPED_ARGUMENTS = new Map([
  ["launch", "input"],
  ["langgraph/send", "input"],
  ["langgraph/resume", "value"],
  ["langgraph/resumeAll", "answers"],
  ["langgraph/edit", "values"],
  ["langgraph/setValue", "value"],
]);

const HEADER_END = "\r\n\r\n";

type Request = Partial<Pick<DebugProtocol.Request, "command">> & { arguments?: Record<string, unknown> };

function parseMessage(text: string): DebugProtocol.ProtocolMessage {
  const message = JSON.parse(text) as Request | null;
  const name = TYPED_ARGUMENTS.get(message?.command ?? "");
  if (name !== undefined && message?.arguments?.[name] !== undefined) {
    message.arguments[name] = (parseTypedJson(text) as Request).arguments![name];
  }
  return message as DebugProtocol.ProtocolMessage;
}

/**
 * Each message is handed on at once, so none is overtaken by the stream's end, as with vscode-jsonrpc's reader.
 * `onEnd` is called when the stream closes, or a message is damaged.
 */
export function readFrames(
  input: Readable,
  onMessage: (message: DebugProtocol.ProtocolMessage) => void,
  onEnd: () => void,
): void {
  let unread = Buffer.alloc(0);
  input.on("close", onEnd).on("error", onEnd);
  input.on("data", (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    for (let end = unread.indexOf(HEADER_END); end >= 0; end = unread.indexOf(HEADER_END)) {
      const length = Number(/^Content-Length: *(\d+)/im.exec(unread.toString("utf8", 0, end))?.[1] ?? 0);
      const start = end + HEADER_END.length;
      if (unread.length < start + length) return;
      const text = unread.toString("utf8", start, start + length);
      unread = unread.subarray(start + length);
      try {
        if (text) onMessage(parseMessage(text));
      } catch {
        onEnd();
      }
    }
  });
}
