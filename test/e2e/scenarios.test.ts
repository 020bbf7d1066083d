/** The examples, clicked through as a user would. The chat is in walkthrough.test.ts. */
import { beforeAll, describe, expect, test } from "vitest";
import { appears, flashes, hasCount, hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

beforeAll(() => editor.installPython());

test("a tool-calling chain shows replies, calls, authors and metadata", async () => {
  await editor.runGraph("typescript/chain.ts");
  await hasText(screen.box("Message"), "Multiply 2 and 3");
  await shows(screen.composer, "Sent with name: Mina");
  await screen.send({}, { straightThrough: false });
  await appears(screen.node("tool_calling_llm, next"));
  await screen.openTab("Messages");
  await shows(screen.messages, /Human Mina .*Multiply 2 and 3/);

  await screen.press("Step");
  await appears(screen.node("tool_calling_llm, ran 1 time"));
  await shows(editor.state.getByRole("group", { name: "Call of multiply" }), /multiply call_\w+ a: 2 b: 3/);
  await screen.pressInState("More actions for message 2", "Show Metadata");
  const metadata = editor.state.getByRole("group", { name: "Metadata" });
  await shows(
    metadata,
    '"stand-in"',
    'finish_reason: "tool_calls"',
    "input_tokens: 4",
    "output_tokens",
    "total_tokens",
  );

  await screen.press("Back");
  await screen.hasMessages(1);
  await shows(screen.composer.getByRole("note"), "new branch");

  const openFormat = (name: string) => screen.composer.getByRole("tab", { name, exact: true }).click();
  await openFormat("JSON");
  await screen.send({ "Input as JSON": "Hello!" });
  await shows(editor.graph.getByRole("alert"), "The input is not valid JSON");
  await hasText(screen.box("Input as JSON"), "Hello!");
  await openFormat("Text");
  await hasText(screen.box("Message"), "Hello!");
  await screen.press("Send");
  await shows(screen.notice("Start a new turn?"), "tool_calling_llm is still pending");
  await editor.page.keyboard.press("Escape");
  await hasCount(screen.notice("Start a new turn?"), 0);
  await editor.page.keyboard.press("Enter");
  await screen.decide("Send Anyway");
  await screen.ended();
  await shows(screen.messages.last().locator("code"), "OPENAI_API_KEY");
  await screen.pressInState("Show replies as raw text");
  await shows(screen.messages.last(), "`OPENAI_API_KEY`");
  await screen.pressInState("Show replies as Markdown");

  const marks = "2024. Is 2*3*4 in __start__, 3~5~7 or C:\\temp\\_x?";
  await screen.say(marks);
  await shows(screen.messages, marks);
});

describe("an agent with tools and memory", () => {
  async function openThread11() {
    await editor.runGraph("python/agent.py");
    await editor.graph.getByRole("button", { name: /^Thread / }).click();
    await editor.typeInQuickInput("11");
    await editor.pick(/New thread with this id|My name is Mina/);
    await shows(screen.snapshot, "Thread 11");
  }

  test("streams, pairs calls with results, and remembers a thread after a stop", async () => {
    const streams = () => editor.graph.getByRole("checkbox", { name: "Stream replies" });
    const showSettings = () => screen.press("Show context and configurable");
    await openThread11();
    await showSettings();
    expect(await streams().isChecked()).toBe(false);
    await streams().click();
    await screen.say("My name is Mina.");
    await screen.openTab("Messages");
    await screen.hasMessages(2);

    await editor.reset();
    await openThread11();
    await shows(screen.messages.first(), "My name is Mina.");
    await showSettings();
    expect(await streams().isChecked()).toBe(true);
    await screen.say("What is my name?");
    await shows(screen.content, "4 messages", "Your name is Mina.");
    await shows(screen.snapshot, /Thread 11 .+ Checkpoint …\w{8} step \d+ Next none/);

    await editor.command("LangGraph: New Thread");
    await shows(screen.content, "no state yet");
    await screen.say("What is my name?");
    await shows(screen.messages.last(), "I do not know your name.");

    await screen.pressInState("Remove message 1");
    await screen.hasMessages(1);
    await shows(screen.rows.last(), "edit");
    await screen.press("Rewind to step 1, model");
    await screen.hasMessages(2);

    await editor.command("LangGraph: New Thread");
    await shows(screen.content, "no state yet");
    const streamed = flashes(editor.state.getByRole("article", { name: "Reply from model" }));
    await screen.say("오늘의 AI 뉴스 알려줘.");
    await streamed;
    await editor.screenshot("streaming");
    await expect
      .poll(() => screen.messages.locator("header strong").allInnerTexts())
      .toEqual(["Human", "AI", "Tool", "AI"]);
    await appears(screen.node("model, ran 2 times"));
    await streams().click();
    await screen.openTab("Changes");
    await shows(editor.state.getByRole("group", { name: "Change of messages" }), "1 message added");
    await shows(editor.state.getByRole("group", { name: "Task model" }), "Update messages:");
    await screen.openTab("Calls");
    await shows(screen.content, "2 new messages", "Sent: 3 messages", "Reply");

    await screen.openTab("Messages");
    await screen.pressInState("More actions for message 2", "What the Model Saw");
    await shows(editor.state.getByRole("region", { name: "What the model saw" }), "first call", "Sent: 1 message");
    await screen.pressInState("Try This Call…");
    await editor.state.getByRole("button", { name: /^Edit Human message/ }).click();
    await screen.rewrite(editor.state.getByRole("textbox", { name: /^Human message/ }), "What is 2 times 4?");
    await screen.pressInState("Ask");
    await shows(editor.state.getByRole("group", { name: "Reply" }), "other tools", "calculator", "Take as the Answer");
    await editor.screenshot("tried");
    await editor.page.keyboard.press("Escape");
    await screen.say("What is 6 times 7, and what time is it?");
    await shows(editor.state.getByRole("group", { name: "Call of calculator" }), /b: 7 42/);
    await shows(editor.state.getByRole("group", { name: "Call of current_time" }), /\d{4}-\d\d-\d\d/);
    await screen.pressInState("Remove message 7");
    await shows(editor.state.getByRole("dialog"), "go together", "calculator(", "current_time(");
    await screen.pressInState("Remove 3 Messages");
    await shows(screen.content, "6 messages");
    await screen.pressInState("Undo");
    await shows(screen.content, "9 messages");
  }, 300_000);
});

describe("retrieval with a budget and an approval", () => {
  const values = () => editor.state.getByRole("region", { name: "Values" });

  test("is approved, forked, compared, sent elsewhere, and runs one node alone", async () => {
    await editor.runGraph("typescript/retrieval.ts");
    await screen.send({ ids: "7" });
    await shows(editor.graph.getByRole("region", { name: "Error" }), "expected array");
    await screen.send({ ids: "[]" });
    await shows(editor.graph.getByRole("region", { name: "Approval" }), "before calculate");
    await screen.openTab("Fields");
    await shows(values(), "step: 2");

    await screen.chooseOnNode(/^calculate/, "Run Node Alone");
    await shows(editor.state.getByRole("region", { name: "Node run alone" }), "Revenue grew by 25%");
    await screen.pressInState("Back to the state");
    await hasCount(screen.rows, 3);

    await screen.decide("Approve");
    await screen.ended();
    await shows(values(), "step: 2", "Revenue grew by 25%");
    await appears(screen.node("retrieve, ran 2 times"));
    await hasCount(
      editor.graph.locator('g.edgeLabel:not([data-state="idle"])', { hasText: /source missing|ready/ }),
      2,
    );

    await screen.rows.last().click();
    await editor.page.keyboard.press("Home");
    await shows(screen.snapshot, "step 0", "Next retrieve");
    await screen.edit("budget", "one");
    await shows(editor.state.getByRole("alert"), "not valid JSON");
    await editor.state.getByRole("textbox", { name: "Value of budget" }).click();
    await editor.retype("1");
    await screen.pressInState("Save");
    await shows(values(), "budget: 1");
    await screen.press("Continue");
    await appears(screen.node("stop, ran 1 time"));
    await screen.ended();

    await screen.press("More actions for step 3, calculate");
    await editor.graph.getByRole("menuitem", { name: "Compare With…" }).click();
    await editor.pick("stop");
    await shows(editor.state.getByRole("group", { name: "Change of answer" }), "Revenue grew", "null");
    await shows(editor.state.getByRole("group", { name: "Change of ids" }), "report-2024");

    await screen.rows.getByRole("button", { name: "Rewind to step 1, retrieve" }).first().click();
    await appears(screen.node("retrieve, next, ran 1 time"));
    await shows(screen.snapshot, "step 1");
    await screen.chooseOnNode(/^stop/, "Run This Node Next");
    await shows(editor.graph.getByRole("row", { selected: true }), "forced");
    await screen.press("Continue");
    await screen.ended();
    await shows(values(), /ids: \[ ?"report-2023" ?\]/, "budget: 3");

    await values().getByRole("button", { name: /^ids:/ }).click();
    await screen.pressInState("More actions for ids.0", "Who Wrote This");
    await shows(values(), "Written by retrieve at step 1");
    await screen.pressInState("Go there");
    await shows(screen.snapshot, "step 1");
  });

  test("reports a node that changes the state in place", async () => {
    await editor.runGraph("typescript/retrieval-in-place.ts");
    await screen.send({});
    await appears(screen.rows.getByRole("img", { name: /retrieve.*ids/ }).first());
    await screen.openTab("Changes");
    await shows(screen.content.getByRole("status"), /retrieve.*ids/);
  });
});
