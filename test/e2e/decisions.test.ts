/** What runs is what the screen showed when the user decided. The window is the smallest that is supported. */
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server";
import { appears, areStacked, hasCount, hasText, isInView, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

beforeEach(() => editor.resize("small"));

/** Nothing announces that a repeat was ignored, so this waits for longer than a step takes. */
async function staysBefore(node: string) {
  await shows(screen.notice("Approval"), `before ${node}`);
  await delay(800);
  expect(await screen.notice("Approval").innerText()).toContain(`before ${node}`);
  await hasCount(editor.graph.locator(".toast"), 0);
  await hasCount(editor.page.locator(".notification-toast"), 0);
}

/** The second click comes once the first has had its effect. */
async function doubleClick(target: Locator, effect: () => Promise<unknown>) {
  const { mouse } = editor.page;
  await target.click();
  await effect();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test("one gesture passes one gate, and a change holds only where it was made", async () => {
  const { keyboard } = editor.page;
  await editor.runFixture("gates.ts");
  await screen.send({ budget: "3" });
  await isInView(screen.button("Approve"));
  await shows(screen.composer.getByRole("note"), "for a new turn");

  await screen.send({ budget: "1" });
  await shows(screen.notice("Start a new turn?"), "approval before first is still open");
  await isInView(screen.button("Approve"));
  await editor.screenshot("send-anyway");
  await screen.decide("Cancel");

  await screen.openTab("Fields");
  await screen.pressInState("Edit budget");
  const budget = editor.state.getByRole("textbox", { name: "Value of budget" });
  await screen.rewrite(budget, "1");
  await screen.press("Back");
  await shows(screen.content, "began this edit at another checkpoint");
  await screen.pressInState("Save");
  await shows(editor.state.getByRole("alert"), "Nothing was saved");
  await hasText(budget, "1");
  await hasCount(screen.rows, 2);
  await editor.screenshot("edit-elsewhere");
  await screen.pressInState("Go back there");
  await shows(screen.snapshot, "Next first");
  await screen.pressInState("Save");
  await appears(screen.notice("Router"));
  await editor.screenshot("ask-the-router");
  await screen.decide("Ask the Router Again");
  await shows(screen.snapshot, "Next none");

  await screen.box("budget").click();
  await editor.retype("3");
  await screen.press("Send");
  await doubleClick(screen.button("Approve"), () => shows(screen.notice("Approval"), "before second"));
  await staysBefore("second");

  await screen.rows.last().click();
  await editor.moveFocusTo(screen.button("Continue"), "Shift+Tab");
  await keyboard.down("Enter");
  await shows(screen.notice("Approval"), "before third");
  await keyboard.down("Enter");
  await keyboard.up("Enter");
  await staysBefore("third");

  await editor.page.locator(".debug-toolbar .codicon-debug-continue").dblclick({ delay: 60 });
  await staysBefore("fourth");

  editor.writeFile("gates.ts", editor.readFile("gates.ts").replaceAll('"fourth"', '"last"'));
  await editor.command("LangGraph: Reload Code");
  await shows(screen.notice("Code change"), "fourth");
  await editor.screenshot("blocker");
  await screen.decide("Restart");
  await hasCount(screen.notice("Code change"), 0);
  await shows(screen.snapshot, /Next (plan|first)/);
});

test("decisions on tool calls are counted, kept, and dropped when a call is edited", async () => {
  const toolCalls = ["Ana", "Bo", "Cy"].map((to) => ({ name: "pay", args: { to, amount: 5 } }));
  const server = await startModelServer(({ messages }) => (messages.length > 1 ? "Done." : { toolCalls }));
  onTestFinished(() => server.close());
  editor.writeFile("pay/package.json", '{ "type": "module" }');
  editor.writeFile("pay/.env", `OPENAI_API_KEY=${server.env.OPENAI_API_KEY}\nPAY_MODEL_URL=${server.url}\n`);
  editor.writeFile("pay/payments.ts", readFileSync(new URL("graphs/payments.ts", import.meta.url), "utf8"));
  await editor.runGraph("pay/payments.ts");
  await screen.send({ Message: "Pay everyone" });
  const card = editor.graph.getByRole("region", { name: /^Question from/ });
  for (const decided of [1, 2]) {
    await screen.decide("Approve");
    await shows(card, `${decided} of 3 decided`);
  }
  await isInView(card.getByRole("status"));
  await isInView(screen.button("Approve"));
  await editor.screenshot("two-of-three");
  await screen.press("Continue");
  await delay(800);
  await shows(card, "2 of 3 decided");

  await screen.openTab("Messages");
  const call = editor.state.getByRole("group", { name: "Call of pay" }).first();
  await call.hover();
  await call.getByRole("button", { name: "Edit the arguments" }).click();
  await screen.rewrite(call.getByRole("textbox"), '{ "to": "Ana", "amount": 9 }');
  await screen.pressInState("Save");
  await shows(card, "have changed", "0 of 3 decided", "amount: 9");
  for (const text of ["have changed", "amount: 9"]) await isInView(card.getByText(text));
  await editor.screenshot("decisions-dropped");
  await screen.decide("Edit");
  expect(await screen.box("Arguments").inputValue()).toContain('"amount": 9');
  await screen.decide("Approve Edited Call");
  await shows(card, "1 of 3 decided");
  await screen.decide("Approve");
  await shows(card, "2 of 3 decided");
  await screen.decide("Approve");
  await screen.ended();
  await shows(screen.content, "Paid 9 to Ana", "Paid 5 to Cy");

  await editor.state.getByRole("feed").hover();
  await editor.page.mouse.wheel(0, -2000);
  await doubleClick(editor.state.getByRole("button", { name: "Remove message 1" }), () =>
    shows(screen.content, "5 messages"),
  );
  await delay(800);
  await hasCount(editor.state.getByRole("dialog"), 0);
  await shows(screen.content, "5 messages");
  await areStacked(screen.messages);
  await editor.screenshot("first-message-removed");
});

test("a question that an edit has outdated is asked again, and a reopened turn asks for its credential", async () => {
  editor.writeFile("transfer.input.json", '{\n  "result": "C:\\Users\\new"\n}');
  await editor.runFixture("transfer.ts");
  await shows(screen.notice("Sample input"), "transfer.input.json:2");
  await editor.screenshot("damaged-sample");
  editor.writeFile("transfer.input.json", '{ "amount": 1 }');
  await screen.press("Read again");
  await hasText(screen.box("amount"), "1");

  await screen.press("Show context and configurable");
  await screen.box("configurable").click();
  await editor.page.keyboard.insertText('{ "api_key": "first-secret" }');
  await screen.send({ amount: "5" });
  await screen.press("Hide context and configurable");
  const card = screen.notice("Question from confirm");
  await shows(card, "Send 5?");
  await screen.write("Answer to confirm", "yes");
  await screen.openTab("Fields");
  await screen.pressInState("Edit amount");
  await screen.rewrite(editor.state.getByRole("textbox", { name: "Value of amount" }), "500");
  await editor.command("LangGraph: Reload Code");
  await shows(editor.page.locator(".statusbar"), "new code is loaded");
  await hasText(screen.box("Answer to confirm"), "yes");
  await screen.pressInState("Save");
  await shows(card, "out of date");
  await hasCount(card.getByRole("textbox"), 0);
  await editor.screenshot("outdated-question");
  await screen.decide("Ask Again");
  await shows(card, "Send 500?");
  await hasText(screen.box("Answer to confirm"), "yes");

  await screen.press("Stop");
  await screen.press("Run Again");
  await screen.press("Show context and configurable");
  await hasText(screen.box("api_key"), "[hidden]");
  await screen.press("Hide context and configurable");
  await screen.decide("Answer");
  await editor.typeInQuickInput("12345", "configurable.api_key");
  await hasCount(editor.page.locator('.quick-input-box input[type="password"]'), 1);
  await editor.screenshot("credential");
  await editor.page.keyboard.press("Enter");
  await screen.ended();
  await shows(screen.content, "yes, key of 5");

  // VS Code's own keys ask for it too.
  await screen.press("Stop");
  await screen.press("Run Again");
  await screen.press("Rewind to step 1, confirm");
  await shows(screen.snapshot, "Next send");
  await editor.page.keyboard.press("F5");
  await editor.answer("configurable.api_key", "123");
  await shows(screen.content, "yes, key of 3");
});
