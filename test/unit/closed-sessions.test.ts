import { expect, test } from "vitest";
import type { CallEvent } from "../../src/protocol/runner/events";
import { ClosedSessions } from "../../src/session/targets/closed-sessions";

const message = "Error calling tool add: Error: Not connected";
const error = { name: "ToolException", message, stack: `ToolException: ${message}` };
const call: CallEvent = { kind: "call", taskId: "t", callKind: "tool", name: "add", input: "", durationMs: 1 };

test.for([undefined, { name: "ToolException", message: "Connection closed" }])(
  "the factory is not blamed for a session that a tool has used",
  (earlier) => {
    const sessions = new ClosedSessions();
    sessions.note({ ...call, error: earlier });
    sessions.note({ ...call, error });
    expect(sessions.explained(error).message).toMatch(/It was open earlier, so its server has exited/);
    sessions.note({ ...call, name: "other", error });
    expect(sessions.explained(error).message).toMatch(/the factory/);
  },
);

test("the same error from elsewhere stays as it is", () => {
  const others = [
    { name: "Error", message: "Not connected", stack: "at /app/database.js:1:1" },
    { name: "ClosedResourceError", message: "", stack: 'File "/lib/anyio/streams/memory.py"' },
  ];
  expect(others.map((other) => new ClosedSessions().explained(other))).toEqual(others);
});
