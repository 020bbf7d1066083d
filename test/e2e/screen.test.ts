/** The graph panel and the state view on graphs that are awkward, hostile or large. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MARKUP, NAMES } from "./graphs/untrusted";
import { appears, hasCount, hasFocus, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("a breakpoint, a subgraph, Sends, questions, an error and the recursion limit", async () => {
  const { graph, state } = editor;
  await editor.runFixture("obstacles.ts");
  await screen.press("Add breakpoint on research/read");
  await graph.getByRole("tab", { name: "JSON" }).click();
  await screen.send({ "Input as JSON": '{ "fixed": false }' });
  await appears(screen.node("research/read, next, has a breakpoint"));
  await shows(screen.snapshot, "Next read in research");
  await shows(graph.getByRole("row", { selected: true, level: 3 }), "search");
  await screen.press("Fold research");
  await appears(screen.node("research, next, has a breakpoint inside, on research/read"));
  await editor.page.keyboard.press("/");
  await editor.typeInQuickInput("read");
  await editor.pick(/^read/);
  await hasFocus(screen.node("research/read, next, has a breakpoint"));
  await editor.page.keyboard.press("F9");
  await appears(screen.node("research/read, next"));

  await screen.press("Fold research");
  await hasCount(screen.node(/^research\/read/), 0);
  await screen.press("Out");
  await screen.openTab("Fields");
  const tasks = state.getByRole("group", { name: "Task work" });
  await shows(tasks, /Input n: 1 .*Input n: 2/);
  await tasks.last().getByRole("button", { name: "Edit the input of work" }).click();
  await screen.rewrite(state.getByRole("textbox", { name: "Input of work" }), '{ "n": 7 }');
  await screen.pressInState("Save");
  await shows(tasks.last(), "n: 7");

  await screen.press("Continue");
  await shows(graph.getByRole("region", { name: "Question from ask" }), "Which city?");
  await screen.write("Answer to ask", "Lima");
  await screen.decide("Answer");
  await screen.decide("Edit");
  await screen.rewrite(graph.getByRole("textbox", { name: "Arguments" }), '{ "amount": 2 }');
  await screen.decide("Approve Edited Call");

  await appears(screen.node(/^check, failed/));
  await shows(graph.getByRole("region", { name: "Error" }), "check threw", "Not fixed yet", /obstacles\.ts:\d+/);
  await state.getByRole("button", { name: /^log:/ }).click();
  await shows(screen.content, '"work 7"', '"told Lima"', '"paid 2"');
  await screen.edit("fixed", "true");
  await shows(screen.content, "fixed: true");
  await screen.press("Continue");
  await shows(graph.getByRole("region", { name: "Recursion limit" }), "again → again");

  await screen.chooseOnNode(/^end/, "End the Run Here");
  await shows(screen.snapshot, "Next none");
  await hasCount(screen.notice("Recursion limit"), 0);
  await screen.chooseOnNode(/^check/, "Go to Source");
  await appears(editor.page.locator('.monaco-editor[data-uri$="obstacles.ts"]'));
  expect(await screen.node(/^check/).isVisible()).toBe(true);
});

test("awkward names and untrusted text stay text, in the export too", async () => {
  await editor.runFixture("untrusted.ts");
  expect(await editor.graph.locator("g.node").allTextContents()).toEqual(["start", ...NAMES, "end"]);
  const svg = await editor.graph.locator("svg.mermaid").elementHandle();

  await screen.say("<b>bold</b>");
  await screen.openTab("Messages");
  await shows(screen.messages, "<b>bold</b>", "AI <img src=x>", ...MARKUP, "␛[31mred", "not loaded");
  await shows(screen.rows, ...NAMES);
  for (const page of [editor.graph, editor.state])
    await hasCount(page.locator("#root").locator("a, b, img, script"), 0);
  expect(await svg.evaluate((drawn) => drawn.isConnected), "a run does not lay the diagram out again").toBe(true);

  await screen.press("Export Diagram");
  await editor.graph.getByRole("menuitem", { name: "Export as SVG" }).click();
  expect(await editor.chooseFile("Export Diagram", "exported.svg")).toContain("&lt;img src=x&gt;</text>");
});

test("100 steps, 1,000 messages and a 10 MB result are drawn only where they are in view", async () => {
  await editor.runFixture("large.ts");
  await hasCount(editor.graph.locator("g.node"), 102);
  await screen.say("Line 1");
  await screen.openTab("Messages");
  await shows(screen.content, "1,000 messages", "Too long to show whole");
  expect(await screen.messages.count()).toBeLessThan(40);
  expect(await screen.rows.count()).toBeLessThan(60);

  await editor.state.getByRole("feed").evaluate((list) => list.scrollTo(0, 0));
  await shows(screen.messages.first(), /Line 1$/);
  await editor.graph.getByRole("row", { selected: true }).click();
  await editor.page.keyboard.press("Home");
  await appears(screen.node("node0, next"));
  await screen.hasMessages(1);
});

test("a data frame and a large array are tables, whose cells can be edited", async () => {
  const { state } = editor;
  editor.installPython();
  editor.writeFile("python/tables.py", readFileSync(new URL("graphs/tables.py", import.meta.url), "utf8"));
  await editor.runGraph("python/tables.py");
  await screen.send({});
  await screen.ended();
  await screen.openTab("Fields");
  await state.getByRole("button", { name: /^sales: DataFrame 2 × 3/ }).click();
  const sales = state.getByRole("table", { name: "sales" });
  await sales.getByRole("button", { name: "2.5" }).click();
  await screen.rewrite(state.getByRole("textbox", { name: "Value of sales.columns.price.1" }), "3");
  await screen.pressInState("Save");
  await shows(sales, /"Lima"\s*2\s*3\.0/);

  await state.getByRole("button", { name: /^levels: ndarray 10000 × 100/ }).click();
  await screen.pressInState("Last rows");
  await shows(state.getByRole("table", { name: "levels" }), "999900.0");
  await editor.screenshot("tables");
});
