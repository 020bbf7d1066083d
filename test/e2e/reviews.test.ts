/** Decisions on calls, the next node and breakpoints, in the smallest window that is supported. */
import { test } from "vitest";
import { appears, click, hasCount, hasFocus, isInView, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("Agent Inbox's requests are decided anew, a malformed call is mended, and a breakpoint keeps to its graph", async () => {
  await editor.resize("small");
  await editor.runFixture("inbox.ts");
  await screen.send({ Message: "Go" }, { straightThrough: false });
  await shows(screen.status, "before review");
  await screen.press("Step");
  const card = screen.notice("Question from review");
  const decide = async (...buttons: string[]) => {
    for (const [index, button] of buttons.entries()) {
      await shows(card, `${index} of 3 decided`);
      await screen.decide(button);
    }
  };
  await click(card.getByRole("button", { name: /body:/ }).first());
  await appears(screen.button("More below"));
  await isInView(screen.button("Approve").first());
  await editor.screenshot("inbox");
  await decide("Approve", "Ignore", "Approve");
  await shows(screen.status, "Paused before model");
  await shows(screen.content, "accept ignore accept");

  await screen.press("Back");
  await shows(card, "starts a branch");
  await decide("Ignore", "Ignore", "Approve");
  await shows(screen.content, "ignore ignore accept");
  await screen.press("Continue");
  await shows(screen.content, "Malformed arguments", "Unexpected end");
  await editor.screenshot("malformed-call");
  await screen.pressInState("Mend");
  await screen.rewrite(editor.state.getByRole("textbox", { name: "Arguments of pay" }), '{"amount": 5}');
  await screen.pressInState("Save");
  await screen.decide("Ask the Router Again");
  await shows(screen.snapshot, "Next tools");
  await screen.pressInState("Memory Tools", "Repair Tool Calls");
  await appears(editor.state.getByRole("button", { name: "Run the Call" }));
  await editor.screenshot("pending-call");

  await editor.graph.locator(".viewport").click({ position: { x: 5, y: 5 } });
  const outOfView = editor.graph.getByRole("group", { name: "Next, out of view" });
  await editor.pressUntil("Shift+ArrowRight", outOfView);
  await click(outOfView.getByRole("button", { name: "tools" }));
  await hasFocus(screen.node("tools, next"));
  await hasCount(outOfView, 0);
  await screen.pressInState("Run the Call");
  await shows(screen.content, "Paid 5");
  await hasCount(editor.state.getByRole("dialog"), 0);

  await screen.chooseOnNode(/^tools/, "Add Breakpoint");
  await appears(screen.node(/^tools.*has a breakpoint$/));
  await editor.shortcut("toggleBreakpoints");
  await appears(screen.node(/^tools.*has a breakpoint that is off/));
  await editor.shortcut("toggleBreakpoints");
  // Another graph, with a node of the same name.
  await editor.runGraph("typescript/agent.ts");
  await appears(screen.node("model"));
  await screen.send({});
  await screen.ended();
  await appears(screen.node(/^tools, ran \d+ times?$/));
  await editor.shortcut("removeBreakpoints");
});
