/** From a click on a timeline row to the painted state, in the real VS Code. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { shows } from "../e2e/support/checks";
import { useEditor } from "../e2e/support/editor";
import { Screen } from "../e2e/support/screen";
import { FIXTURES } from "../support/languages";
import { median } from "./measure";
import { rounds, sizeOf } from "./options";
import { LONG_CHAT } from "./shapes";
import { atMost, ms, table, times, whole } from "./table";

const addRow = table("measure", "long thread", "short thread", "ratio (target)");
const editor = useEditor();
const screen = new Screen(editor);

/** Both frames read the same clock, so the test's own delays are left out. */
async function selectCheckpoint(steps: number): Promise<number> {
  editor.writeFile("traps.ts", readFileSync(join(FIXTURES, "traps.ts"), "utf8"));
  editor.writeFile(
    "long.ts",
    'import { longChat } from "./traps";\nexport const graph = longChat.withConfig({ recursionLimit: 2000 });',
  );
  await editor.runGraph("long.ts", "Load long.ts");
  await editor.graph.getByRole("tab", { name: "JSON" }).click();
  await screen.send({ "Input as JSON": JSON.stringify({ steps }) });
  await screen.ended();
  // The cursor unfolds the loop.
  await screen.press("Back");
  await shows(screen.snapshot, `step ${steps - 1}`);

  const time = await median(rounds(11), async (round) => {
    const step = steps - 2 - (round % 4);
    const painted = editor.state.locator("body").evaluate(
      (body, last) =>
        new Promise<number>((resolve) => {
          const isShown = () => [...body.querySelectorAll("article")].at(-1)?.ariaLabel?.endsWith(`message ${last}`);
          const watch = () => requestAnimationFrame(isShown() ? () => resolve(Date.now()) : watch);
          watch();
        }),
      step,
    );
    const row = screen.rows.filter({ has: editor.graph.getByRole("button", { name: `Rewind to step ${step},` }) });
    const clicked = await row.evaluate((element: HTMLElement) => (element.click(), Date.now()));
    return (await painted) - clicked;
  });
  await editor.reset();
  return time;
}

test("paint", async () => {
  const steps = sizeOf(LONG_CHAT);
  const [short, long] = [await selectCheckpoint(10), await selectCheckpoint(steps)];
  addRow(`click to paint at ${whole(steps)} messages, and at 10`, ms(long), ms(short), atMost(times, long / short, 2));
});
