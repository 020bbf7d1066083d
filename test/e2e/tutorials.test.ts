/** The four scenarios as notebooks with every habit of a tutorial, from Run Graph to their end. */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { startModelServer, type ModelServer } from "../support/model-server";
import { appears, hasFocus, hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Notebook, notebookOf } from "./support/notebooks";
import { Screen } from "./support/screen";

const KEY = "sk-typed-into-the-box";

const editor = useEditor();
const screen = new Screen(editor);
const notebook = new Notebook(editor);
let model: ModelServer;
let drawingServer: string;
let drawings = 0;

beforeAll(async () => {
  editor.installPython();
  editor.installPython("fresh-python", "fresh");
  const server = createServer((_, response) => response.end(String(++drawings)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  drawingServer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return () => void server.close();
});

beforeEach(async () => {
  model = await startModelServer();
  return () => model.close();
});

async function load(name: string, heading: string, folder = "python") {
  const file = `${folder}/${name}-tutorial.ipynb`;
  const servers = { MODEL_SERVER: model.url, DRAWING_SERVER: drawingServer };
  editor.writeFile(file, notebookOf(["setup", name, "ending"], servers));
  await notebook.open(file);
  await notebook.runButton.click();
  await shows(editor.quickPickRow("A first graph"), "graph", "cell 8");
  await editor.screenshot("notebook-picker");
  await editor.pick(heading);
  await editor.answer("OPENAI_API_KEY", KEY);
  await appears(screen.composer);
  await editor.screenshot(`notebook-${name}`);
  expect(model.requests).toEqual([]);
  expect(drawings).toBe(0);
  expect(existsSync(path.join(editor.workspace, folder, "shell-ran.txt"))).toBe(false);
}

test("a tool-calling chain, in a Python that has imported nothing yet", async () => {
  await load("chain", "A chain with a tool", "fresh-python");
  await hasText(screen.box("Message"), "Hello!");
  await hasFocus(screen.box("Message"));
  await shows(screen.composer, "Sent with name: Mina");
  await screen.send({});
  await screen.ended();
  expect(model.requests).toMatchObject([{ headers: { authorization: `Bearer ${KEY}` } }]);

  model.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] });
  await screen.say("Multiply 2 and 3");
  await screen.openTab("Messages");
  await shows(screen.messages.first(), /Human Mina .*Hello!/);
  await shows(editor.state.getByRole("group", { name: "Call of multiply" }), /multiply call_\w+ a: 2 b: 3/);
});

test("an agent with tools and memory", async () => {
  await load("agent", "An agent with memory");
  await hasText(screen.box("Message"), "오늘의 AI 뉴스 알려줘.");
  await shows(screen.composer, "Runs with user_id: mina");
  model.script({ toolCalls: [{ name: "search_news", args: { query: "AI" } }] }, "One headline.");
  await screen.send({});
  await screen.ended();
  await screen.openTab("Messages");
  await shows(screen.content, "4 messages", "books a flight", "One headline.");
  await screen.say("What did I ask?");
  expect(model.requests.at(-1)!.messages).toHaveLength(5);
});

test("retrieval with a budget and an approval", async () => {
  await load("retrieval", "Retrieval within a budget");
  await hasText(screen.box("task"), "How did revenue grow?");
  await hasText(screen.box("budget"), "3");
  model.script("By 25%.");
  await screen.send({});
  await screen.decide("Approve");
  await screen.ended();
  await appears(screen.node("retrieve, ran 2 times"));
  await screen.openTab("Fields");
  await shows(screen.content, "step: 2", "By 25%.");

  await screen.press("Rewind to step 0, start");
  await screen.edit("budget", "1");
  await shows(screen.content, "budget: 1");
  await screen.press("Continue");
  await appears(screen.node("stop, ran 1 time"));
  expect(model.requests).toHaveLength(1);
});

test("a chat with trimmed memory", async () => {
  await load("chat", "A chat that forgets");
  await hasText(screen.box("input"), "What is a node?");
  await editor.graph.getByRole("button", { name: "Show in the Debug Console" }).click();
  await shows(editor.page.locator(".repl"), 'llm.invoke("Goodbye")');
  await editor.screenshot("notebook-left-out");
  await editor.command("View: Toggle Panel Visibility");
  for (const [turn, count] of [2, 4, 6, 6].entries()) {
    const before = await screen.snapshot.innerText();
    await screen.send({ input: `Question ${turn + 1}` });
    await screen.ended(before);
    await screen.openTab("Messages");
    await shows(screen.content, `${count} messages`, `You said: Question ${turn + 1}`);
  }
});
