/** A notebook with every habit of a tutorial, from Run Graph to its end. Three more run in scripts/notebooks.test.ts. */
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

async function load(name: string, heading: string, folder: string) {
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
  await editor.graph.getByRole("button", { name: "Show in the Debug Console" }).click();
  await shows(editor.page.locator(".repl"), 'llm.invoke("Goodbye")');
  await editor.screenshot("notebook-left-out");
  await editor.shortcut("togglePanel");
  await screen.send({});
  await screen.ended();
  expect(model.requests).toMatchObject([{ headers: { authorization: `Bearer ${KEY}` } }]);

  model.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] });
  await screen.say("Multiply 2 and 3");
  await screen.openTab("Messages");
  await shows(screen.messages.first(), /Human Mina .*Hello!/);
  await shows(editor.state.getByRole("group", { name: "Call of multiply" }), /multiply call_\w+ a: 2 b: 3/);
});
