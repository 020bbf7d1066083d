/** Every kind of edit of a conversation, with what the provider must get after it. */
import type { Message } from "../../../src/protocol/client/views";
import type { Json, JsonObject } from "../../../src/protocol/values";
import type { Client } from "../../support/dap";
import type { ChatBody, Reply } from "../../support/model-server";

/** A request's messages, whichever way its provider groups them. */
export function transcript({ messages }: ChatBody): string[] {
  return messages.flatMap(({ role, content, tool_calls = [] }) => {
    const text = Array.isArray(content) ? content.map((block) => block.text ?? "").join("") : content;
    const calls = tool_calls.map((call) => `${call.function.name}(${JSON.parse(call.function.arguments).amount})`);
    return [...(text ? [`${role}: ${text}`] : []), ...calls];
  });
}

export const payment = (amount: number) => ({ name: "pay", args: { amount } });
export const PAYING: Reply = { reasoning: "Two bills.", content: "Paying", toolCalls: [payment(1), payment(2)] };

/** The edits are made before the tools run, on this conversation. */
export const TURNS: [string, Reply][] = [
  ["Hi", { reasoning: "A greeting.", content: "Hello" }],
  ["Pay", PAYING],
];
const GREETING = ["user: Hi", "assistant: Hello"];
const ASKED = [...GREETING, "user: Pay"];
const paid = (...amounts: number[]) => [
  ...amounts.map((amount) => `pay(${amount})`),
  ...amounts.map((amount) => `tool: paid ${amount}`),
];
const UNEDITED = [...ASKED, "assistant: Paying", ...paid(1, 2)];
/** Where an edit leaves nothing pending, the test sends this. */
export const AGAIN = "Again";

interface Tools {
  client: Client;
  messages: Message[];
  calls: JsonObject[];
  set(path: (string | number)[], value: Json): Promise<unknown>;
  write(messages: object[]): Promise<unknown>;
}

export async function toolsFor(client: Client): Promise<Tools> {
  const messages = await client.messages();
  return {
    client,
    messages,
    calls: messages.at(-1)!.tool_calls as JsonObject[],
    set: (path, value) => client.go("langgraph/setValue", { path: ["messages", ...path], value }),
    write: (messages) => client.go("langgraph/edit", { values: { messages: messages as Json[] } }),
  };
}

const reworded = (content: Json, text: string): Json =>
  Array.isArray(content)
    ? content.map((block) => {
        const { type, thought, text: old } = block as JsonObject;
        return type === "text" && old && !thought ? { ...(block as JsonObject), text } : block;
      })
    : text;

const resultOf = ({ id }: JsonObject, content: string) => ({ type: "tool", tool_call_id: id, content });

export const EDITS: Record<string, { make(tools: Tools): Promise<unknown>; sent: string[] }> = {
  "a reply's text": {
    make: ({ set, messages }) => set([1, "content"], reworded(messages[1]!.content, "Howdy")),
    sent: UNEDITED.with(1, "assistant: Howdy"),
  },
  "a text in place of the blocks beside the calls": {
    make: ({ set }) => set([3, "content"], "At once"),
    sent: UNEDITED.with(3, "assistant: At once"),
  },
  "a call's arguments": {
    make: ({ set }) => set([3, "tool_calls", 1, "args"], { amount: 7 }),
    sent: [...ASKED, "assistant: Paying", ...paid(1, 7)],
  },
  "the whole list as JSON, with a call and a message added": {
    make: ({ write, messages: [hi, hello, pay, paying], calls }) =>
      write([
        { ...hi, content: "Hey" },
        hello!,
        { type: "human", content: "Wait" },
        { type: "ai", content: "Waiting" },
        pay!,
        { ...paying, tool_calls: [{ id: "added", ...payment(3) }, ...calls] },
      ]),
    sent: [
      "user: Hey",
      GREETING[1]!,
      "user: Wait",
      "assistant: Waiting",
      "user: Pay",
      "assistant: Paying",
      ...paid(3, 1, 2),
    ],
  },
  "the first call and the text removed": {
    make: ({ set, messages, calls }) =>
      set([3], { ...messages[3]!, content: reworded(messages[3]!.content, ""), tool_calls: calls.slice(1) }),
    sent: [...ASKED, ...paid(2)],
  },
  "all calls removed": {
    make: ({ set }) => set([3, "tool_calls"], []),
    sent: [...ASKED, "assistant: Paying", `user: ${AGAIN}`],
  },
  "a reply emptied": {
    make: ({ set, messages }) =>
      set([3], { ...messages[3]!, content: reworded(messages[3]!.content, ""), tool_calls: [] }),
    sent: [...ASKED, `user: ${AGAIN}`],
  },
  "a reply written by hand in the model's place": {
    make: ({ write, messages }) =>
      write(messages.with(3, { type: "ai", content: "", tool_calls: [{ id: "own", ...payment(4) }] } as never)),
    sent: [...ASKED, ...paid(4)],
  },
  "the calls answered by hand": {
    make: ({ write, messages, calls }) => write([...messages, resultOf(calls[0]!, "no"), resultOf(calls[1]!, "never")]),
    sent: [...UNEDITED.slice(0, -2), "tool: no", "tool: never"],
  },
  "a message removed": {
    make: ({ client, messages }) => client.go("langgraph/removeMessages", { ids: [messages[1]!.id] }),
    sent: UNEDITED.toSpliced(1, 1),
  },
  "a trim": {
    make: ({ client }) => client.go("langgraph/trimMessages", { keep: 2 }),
    sent: UNEDITED.slice(2),
  },
  "a trim that would start with a call": {
    make: ({ client }) => client.go("langgraph/trimMessages", { keep: 1 }),
    sent: [`user: ${AGAIN}`],
  },
  "a clear": {
    make: ({ client }) => client.go("langgraph/clearMessages"),
    sent: [`user: ${AGAIN}`],
  },
  "a repair of a message before the results": {
    async make({ client, write, messages, calls }) {
      await write([...messages, { type: "human", content: "Well?" }, ...calls.map((call) => resultOf(call, "ok"))]);
      await client.go("langgraph/repairMessages");
    },
    sent: [...UNEDITED.slice(0, -2), "tool: ok", "tool: ok", "user: Well?"],
  },
  "an undo": {
    async make({ client, set }) {
      await set([3, "tool_calls", 0, "args", "amount"], 9);
      await client.go("langgraph/undo");
    },
    sent: UNEDITED,
  },
};
