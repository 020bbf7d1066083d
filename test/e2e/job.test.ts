/** A debugging job on a multi-agent application, from a wrong refund to a repaired production thread. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer, type ChatBody, type Reply } from "../support/model-server";
import { appears, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

function respond({ messages }: ChatBody): Reply | string {
  const last = messages.at(-1)!;
  if (JSON.stringify(messages[0]).includes("Pick a team")) return "billing";
  if (last.role === "tool") return `**Done.** ${last.content}.`;
  return { toolCalls: [{ name: "refund", args: { order: "A-17", amount: 1999 } }] };
}

/** The application, as far as its threads go. One of them has a tool call that never got its result. */
async function stuckApplication() {
  const checkpointer = SqliteSaver.fromConnString(path.join(editor.workspace, "desk/desk.sqlite"));
  onTestFinished(() => void checkpointer.db.close());
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("triage", () => ({}))
    .addEdge(START, "triage")
    .compile({ checkpointer });
  const call = new AIMessage({ content: "", tool_calls: [{ id: "lost", name: "refund", args: {} }] });
  const thread = { configurable: { thread_id: "customer-7" } };
  await graph.invoke({ messages: [new HumanMessage("Refund me"), call, new HumanMessage("Hello?")] }, thread);
  return async () => (await graph.getState(thread)).values.messages.map(({ text }: HumanMessage) => text);
}

test("a wrong refund is traced, edited and retried, and a stuck thread is repaired", async () => {
  const { graph, state, page } = editor;
  const server = await startModelServer(respond);
  onTestFinished(() => server.close());
  const source = readFileSync(new URL("graphs/support-desk.ts", import.meta.url), "utf8");
  editor.writeFile("desk/package.json", '{ "type": "module" }');
  editor.writeFile("desk/.env", `OPENAI_API_KEY=${server.env.OPENAI_API_KEY}\nDESK_MODEL_URL=${server.url}\n`);
  editor.writeFile("desk/desk.ts", source);
  const applicationThread = await stuckApplication();
  await editor.runGraph("desk/desk.ts", /^desk/);

  await screen.send({ plan: "pro", Message: "Refund order A-17, $19.99" });
  await screen.ended();
  await screen.openTab("Messages");
  await shows(screen.messages.last(), "Done. Refunded 1999 on A-17");
  expect(server.requests[0]!.messages[0]!.content).toContain("Plan: pro");

  await graph.getByRole("checkbox", { name: "Reuse model replies" }).click();
  await screen.press("Rewind to step 0, start");
  await screen.chooseOnNode(/^triage/, "Run Node Alone");
  await shows(state.getByRole("region", { name: "Node run alone" }), "leads to billing");
  await screen.pressInState("Back to the state");
  await screen.chooseOnNode(/^billing\/tools/, "Add Conditional Breakpoint");
  await editor.answer("Condition", "state.messages.at(-1).tool_calls[0].args.amount > 100");
  await editor.answer("Hit count", "1");
  await screen.press("Continue");
  await appears(screen.node(/^billing\/tools, next/));
  await shows(screen.rows, "reused");
  expect(server.requests).toHaveLength(3);

  await screen.pressInState("Edit the arguments of refund");
  await screen.rewrite(
    state.getByRole("textbox", { name: "Arguments of refund" }),
    '{ "order": "A-17", "amount": 19.99 }',
  );
  await screen.pressInState("Save");
  await shows(screen.messages.last(), "amount: 19.99");
  await screen.press("Continue");
  await shows(screen.messages.last(), "Done. Refunded 19.99 on A-17");
  await screen.ended();
  expect(server.requests).toHaveLength(4);
  await editor.shortcut("removeBreakpoints");
  await screen.openTab("Fields");
  await state.getByRole("button", { name: "Long-term store" }).click();
  await shows(state.getByRole("region", { name: "Long-term store" }), "follows the branch", "refunds/A-17", "19.99");
  await editor.screenshot("job");

  await editor.command("LangGraph: Import Application Thread");
  await editor.pick("own checkpointer");
  await editor.pick("customer-7");
  await shows(screen.snapshot, "customer-7");
  await screen.openTab("Messages");
  await screen.pressInState("Memory Tools", "Repair Tool Calls");
  await screen.pressInState("Remove 1 Message");
  await screen.hasMessages(2);
  await screen.pressInState("Memory Tools", "Remove Several");
  await state.getByRole("checkbox", { name: "Select message 2" }).click();
  await screen.pressInState("Remove 1 Selected…");
  await screen.pressInState("Remove 1 Message");
  await screen.hasMessages(1);
  await editor.command("LangGraph: Apply to Source");
  await shows(page.locator(".monaco-dialog-box"), "customer-7", "remove human: Hello?");
  await editor.choose("Apply");
  await expect.poll(applicationThread).toEqual(["Refund me"]);
});
