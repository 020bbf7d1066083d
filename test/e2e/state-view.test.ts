/** Attachments, tables and changes in the state view, in the side bar and as an editor tab. */
import { expect, test } from "vitest";
import { appears, click, hasCount, hasFocus, isInView, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("a pasted image is sent and drawn, and the state opens beside the graph", async () => {
  const { page, state } = editor;
  await editor.runFixture("gallery.ts");
  await screen.write("Message", "Draw ");
  await screen.box("Message").evaluate(async (box) => {
    const canvas = new OffscreenCanvas(120, 60);
    canvas.getContext("2d")!.fillRect(10, 10, 100, 40);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png"));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true }));
  });
  await appears(screen.composer.getByRole("img", { name: "image 1" }));

  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", { text: "원", selectionStart: 1, selectionEnd: 1 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await page.keyboard.insertText("원을");
  await screen.send({});
  await screen.ended();
  await screen.openTab("Messages");
  await shows(screen.messages, "Draw 원을", "image/png", "Reasoning", "[image] [bill.pdf]", "application/pdf · 8 B");
  await shows(screen.messages.last(), "Remote, not loaded");
  const drawn = screen.messages.last().getByRole("img", { name: "Image" });
  await expect.poll(() => drawn.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(240);
  await hasCount(screen.composer.getByRole("listitem"), 0);

  await screen.pressInState("More actions for message 3", "Show Metadata");
  await isInView(state.getByRole("group", { name: "Metadata" }));
  await hasCount(state.getByText("unnamed-"), 0);
  await screen.openTab("Changes");
  await shows(state.getByRole("group", { name: "Change of orders" }), "Item 300", '[399].ship.city "Paris" "Perth"');

  await screen.openTab("Messages");
  await screen.pressInState("Memory Tools", "Keep the Last…");
  await screen.rewrite(state.getByRole("textbox", { name: "Messages to keep" }), "0");
  await shows(state.getByRole("dialog"), "Remove 3 Messages");
  await page.keyboard.press("Enter");
  await shows(screen.content, "no messages");
  await screen.pressInState("Undo");
  await screen.hasMessages(3);
  await editor.moveFocusTo(state.getByRole("button", { name: "Remove message 1" }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await screen.hasMessages(2);
  await hasFocus(state.getByRole("button", { name: "Remove message 1" }));

  await screen.chooseOnNode(/^broken/, "Run Node Alone");
  await appears(editor.graph.getByRole("button", { name: /^gallery\.ts:\d+/ }));

  await editor.command("LangGraph: Open State in Editor");
  const tabs = page.locator('iframe.webview.ready:not([src*="purpose="])');
  await hasCount(tabs.filter({ visible: true }), 2);
  const [graph, tab] = [0, 1].map((index) => tabs.nth(index).contentFrame().frameLocator("#active-frame"));
  await click(tab!.getByRole("tab", { name: "Fields" }));
  await click(tab!.getByRole("button", { name: /^orders/ }));
  await shows(tab!.getByRole("tabpanel"), '"Item 19"', "of 499", "untracked, not restorable");
  await click(graph!.getByRole("group", { name: "Nodes" }).getByRole("button", { name: /^spoil/ }));
  await click(graph!.getByRole("menuitem", { name: "Run Node Alone" }));
  await appears(tab!.getByRole("region", { name: "Node run alone" }));
});

test("progress shows while a node runs, and the long-term store is edited and follows a rewind", async () => {
  const { state } = editor;
  await editor.runFixture("memory.ts");
  await screen.send({ drink: "tea" });
  await shows(screen.status, 'download: {"page": 500, "of": 500}');
  await screen.openTab("Fields");
  await shows(state.getByRole("group", { name: "Task download" }), "500 events", '"page":500');
  await editor.screenshot("progress");
  editor.writeFile("downloaded", "");
  await screen.ended();
  await shows(screen.rows, "get users/mina → nothing");
  await screen.openTab("Changes");
  await shows(state.getByRole("group", { name: "Task remember" }), "3 store operations", "put users/mina");
  await editor.screenshot("store-operations");

  await screen.openTab("Fields");
  await screen.pressInState("Long-term store");
  const store = state.getByRole("region", { name: "Long-term store" });
  await screen.pressInState("Edit users/mina");
  await screen.rewrite(state.getByRole("textbox", { name: "Value of users/mina" }), '{ "visits": 41 }');
  await editor.screenshot("store-edit");
  await screen.pressInState("Save");
  await shows(store, '{"visits":41}');
  await click(screen.rows.filter({ hasText: "500 events" }));
  await shows(store, "It had no items");
  await editor.screenshot("store-past");
  await screen.press("Continue");
  await shows(store, '"visits":1');
});
