/** Finding the steps that spoiled a multi-agent run, from the timeline alone. */
import { expect, test } from "vitest";
import { appears, click, hasCount, hasFocus, hasText, isInView, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";
import { runTravelAgency } from "./support/travel-agency";

const editor = useEditor();
const screen = new Screen(editor);

test("a dropped fact, a swallowed error and a retry are found in a multi-agent run", async () => {
  const { graph } = editor;
  const { keyboard, mouse } = editor.page;
  const [search, list] = [screen.box("Search in Thread"), graph.getByRole("treegrid")];
  const selected = graph.getByRole("row", { selected: true });
  await editor.resize("small");
  await runTravelAgency(editor);
  await screen.send({ Message: "Four days in Portugal" });
  await shows(screen.status, /Finished with 1 finding/);
  await appears(screen.button("Thread Four days in Portugal"));
  await appears(screen.node("insure, ran 1 time, has a finding"));
  await shows(selected, "writer", "boat from Faro");
  await isInView(selected);
  await shows(screen.rows, /attempt 1: .*after 1 s/, /attempt 2: .*after 2 s/);
  await hasCount(screen.rows.filter({ hasText: "ComplianceAudit" }), 0);
  await editor.screenshot("timeline");

  const splitter = graph.getByRole("separator", { name: "Width of the timeline" });
  const widthOfRows = async () => (await list.boundingBox())!.width;
  const [usual, { x, y }] = [await widthOfRows(), (await splitter.boundingBox())!];
  await splitter.hover();
  await mouse.down();
  await mouse.move(x - 100, y + 100);
  await mouse.up();
  await expect.poll(widthOfRows).toBeCloseTo(usual + 100, -1);
  await splitter.dblclick();
  await expect.poll(widthOfRows).toBe(usual);

  await click(screen.status.getByRole("button"));
  await hasText(search, "@errors @findings ");
  await shows(screen.rows.last(), "insure", "The insurer answered 503", "went on after");
  await hasCount(screen.rows, 3);
  await click(screen.rows.last());
  await isInView(screen.node(/^insure, just ran/));

  await keyboard.press("ControlOrMeta+f");
  await hasFocus(search);
  await keyboard.insertText("zeppelin");
  await appears(graph.getByText('No step of this thread has "zeppelin".'));
  await editor.retype("FERRY");
  const results = graph.getByRole("status", { name: "Search results" });
  await shows(results, "First in research/scout/tools", /Lost by research/);
  await editor.screenshot("timeline-search");

  // The first Enter goes to the first result, and the second shows it among the other steps.
  await keyboard.press("Enter");
  await shows(screen.snapshot, "Next", "before_model");
  await keyboard.press("Enter");
  await hasText(search, "");
  await shows(selected, 'search("Faro transport")');
  await isInView(selected);
  await hasFocus(list);
  const isWhole = (text: HTMLElement) =>
    text.scrollHeight <= text.clientHeight + 2 && text.scrollWidth <= text.clientWidth;
  await shows(screen.status, "ComplianceAuditMiddleware.before_model");
  expect(await screen.status.locator(".description").evaluate(isWhole)).toBe(true);

  await screen.press("Back");
  await shows(selected, "ComplianceAuditMiddleware.after_model");
  await selected.click();
  for (const key of ["ArrowLeft", "ArrowLeft"]) await keyboard.press(key);
  await shows(selected.and(graph.getByRole("row", { expanded: false })), "scout", "Faro");

  await screen.press("Filter Steps");
  await graph.getByRole("menuitem", { name: "Unfold All" }).click();
  await shows(selected, "ComplianceAuditMiddleware.after_model");
  await isInView(selected);

  await screen.press("Filter Steps");
  await graph.getByRole("menuitem", { name: "Calls of a Tool" }).click();
  await graph.getByRole("menuitem", { name: "reserve" }).click();
  await shows(results, "12 steps");
});
