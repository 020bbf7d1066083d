/** A bug in a running service is found and fixed from real HTTP requests, in the real VS Code. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { appears, click, hasFocus, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const threadRow = (name: RegExp) =>
  editor.page.getByRole("tree", { name: "Graphs and Threads" }).getByRole("treeitem", { name });

async function started(): Promise<(item: string) => Promise<string>> {
  const output = editor.graph.getByRole("log", { name: "Output" });
  await shows(output, /http:\S+/);
  const [address] = /http:\S+/.exec(await output.innerText())!;
  return async (item) => (await fetch(`${address}/${item}`)).text();
}

test("requests are held, edited and rewound, and their threads open later with no code", async () => {
  editor.writeFile("shop/package.json", '{ "scripts": { "shop": "node shop.mjs" } }');
  editor.writeFile("shop/shop.mjs", readFileSync(new URL("graphs/shop.mjs", import.meta.url), "utf8"));
  await editor.command("LangGraph: Debug Application");
  await appears(editor.quickPickRow("npm run shop"));
  await editor.answer("", "run shop");
  let ask = await started();
  await screen.press("Add Node Breakpoint…");
  await editor.pick(/^answer/);
  await shows(editor.graph.getByRole("group", { name: "Node breakpoints" }), "answer");
  await editor.screenshot("application-waiting");

  const bar = screen.notice("Application");
  const lamp = ask("lamp");
  await shows(screen.status, "Paused before answer");
  const desk = ask("desk");
  await shows(bar, "1 more call is held", "ask-desk", "changes its answer");
  await screen.edit("total", "45");
  await editor.screenshot("application-held");
  await screen.press("Continue");
  expect(await lamp).toBe("The lamp costs 45.");

  await shows(screen.content, "190");
  await screen.press("Back");
  await shows(screen.status, "before discount");
  await screen.edit("total", "100");
  await editor.command("Remove All Breakpoints");
  await editor.openFile("shop/shop.mjs", 10);
  await editor.page.keyboard.press("F9");
  await editor.command("LangGraph: Show Graph");
  await screen.press("Continue");
  await appears(editor.page.locator(".debug-top-stack-frame-line"));
  await shows(screen.status, "Paused in code");
  await editor.screenshot("application-line");
  await screen.press("Continue");
  expect(await desk).toBe("The desk costs 90.");
  await shows(bar, "This call has returned");

  await editor.command("Remove All Breakpoints");
  await editor.openFile("shop/shop.mjs", 10);
  await editor.page.keyboard.press("Shift+End");
  await editor.page.keyboard.insertText("return { total: total * (1 - percent / 100) };");
  await expect.poll(() => editor.readFile("shop/shop.mjs")).toContain("/ 100");
  await click(bar.getByRole("button", { name: "Restart" }));
  ask = await started();
  await editor.openFile("shop/shop.mjs", 10);
  expect(await ask("sofa")).toBe("The sofa costs 810.");
  await shows(screen.status, "Finished");
  await hasFocus(editor.page.locator('.monaco-editor[data-uri$="shop.mjs"] textarea'));

  await editor.reset();
  editor.writeFile("shop/shop.mjs", 'throw new Error("This must not run.");');
  // Other tests' threads may have scrolled the list.
  await editor.command("LangGraph: Search Threads");
  await editor.answer("Search the threads", "ask-desk");
  await click(threadRow(/ask-desk/));
  await shows(screen.content, "The desk costs 90.");
  await appears(screen.node(/^discount, ran 1 time/));
  await editor.screenshot("application-recorded");
  await editor.command("LangGraph: Clear Thread Search");
});
