import { Command, MemorySaver } from "@langchain/langgraph";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool } from "langchain";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { readToolApproval } from "../../../webview/graph/attention/tool-approval";

/** What the tool answers once LangChain's own middleware has been given the decision. */
async function resultOf(interruptMode, decision) {
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls: [[{ id: "1", name: "pay", args: { amount: 5 } }], []] }),
    tools: [tool(({ amount }) => `paid ${amount}`, { name: "pay", schema: z.object({ amount: z.number() }) })],
    middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: true }, interruptMode })],
    checkpointer: new MemorySaver(),
  });
  const config = { configurable: { thread_id: "1" } };
  const asked = await agent.invoke({ messages: "Pay." }, config);
  const approval = readToolApproval(asked.__interrupt__[0].value);
  expect(approval.requests).toMatchObject([{ name: "pay", args: { amount: 5 } }]);
  const { messages } = await agent.invoke(new Command({ resume: approval.answer([decision]) }), config);
  return messages.find((message) => message.type === "tool").text;
}

describe.each(["batched", "per_call"])("a %s tool approval", (mode) => {
  test.each([
    [{ type: "approve" }, "paid 5"],
    [{ type: "edit", args: { amount: 2 } }, "paid 2"],
    [{ type: "reject", message: "Too much." }, "Too much."],
    [{ type: "reject", message: "" }, "User rejected"],
  ])("takes %j", async (decision, result) => {
    expect(await resultOf(mode, decision)).toContain(result);
  });
});

test("Python's requests are read and answered in snake case", () => {
  const approval = readToolApproval({
    action_requests: [{ name: "pay", args: { amount: 5 } }],
    review_configs: [{ action_name: "pay", allowed_decisions: ["edit"] }],
  });
  expect(approval.requests[0].allowed).toEqual(["edit"]);
  expect(approval.answer([{ type: "edit", args: { amount: 2 } }])).toEqual({
    decisions: [{ type: "edit", edited_action: { name: "pay", args: { amount: 2 } } }],
  });
});

test("Agent Inbox's requests are answered with a list, whether they come in one or not", () => {
  const action = { action: "mail", args: { to: "Ana" } };
  const request = { action_request: action, config: { allow_accept: true, allow_edit: false, allow_ignore: true } };
  const single = readToolApproval({ ...request, description: "Send it?" });
  expect(single.requests).toMatchObject([{ name: "mail", description: "Send it?", allowed: ["approve", "ignore"] }]);
  expect(single.answer([{ type: "approve" }])).toEqual([{ type: "accept", args: action }]);
  const decisions = [{ type: "edit", args: { to: "Bo" } }, { type: "respond", message: "No." }, { type: "ignore" }];
  expect(readToolApproval([request, request, request]).answer(decisions)).toEqual([
    { type: "edit", args: { action: "mail", args: { to: "Bo" } } },
    { type: "response", args: "No." },
    { type: "ignore", args: null },
  ]);
});

test.each([
  ["Go ahead?"],
  [null],
  [[]],
  [{ action_request: { action: "a" }, config: {} }],
  [{ actionRequests: [1], reviewConfigs: [] }],
])("%j is a plain question", (value) => {
  expect(readToolApproval(value)).toBeUndefined();
});
