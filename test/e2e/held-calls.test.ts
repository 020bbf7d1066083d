/** A prebuilt agent's calls are held, corrected, failed and reused, in the smallest window that is supported. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server";
import { click, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("a wrong argument is corrected, a tool's outage is faked, and a rewind sends no second mail", async () => {
  const toolCalls = [
    { name: "send_mail", args: { to: "bob", subject: "Lunch" } },
    { name: "weather", args: { city: "Oslo" } },
  ];
  const model = await startModelServer(({ messages }) => (messages.at(-1)!.role === "user" ? { toolCalls } : "Done."));
  const asked: string[] = [];
  const office = createServer(({ url }, response) => response.end(`OK ${asked.push(url!)}`));
  await once(office.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (office.close().closeAllConnections(), model.close()));
  const env = { ...model.env, OFFICE_URL: `http://127.0.0.1:${(office.address() as AddressInfo).port}` };
  editor.writeFile("office/package.json", '{ "type": "module" }');
  editor.writeFile(
    "office/.env",
    Object.entries(env).reduce((text, pair) => `${text}${pair.join("=")}\n`, ""),
  );
  editor.writeFile("office/office.ts", readFileSync(new URL("graphs/office.ts", import.meta.url), "utf8"));
  await editor.resize("small");
  await editor.runGraph("office/office.ts");
  await screen.send({ Message: "Invite Ann" }, { straightThrough: false });
  await screen.press("Step");
  await shows(screen.status, "before tools");
  await screen.pressInState("Breakpoint before send_mail", "Break Before Every Tool Call");
  await shows(screen.content, "send_mail");
  await screen.press("Continue");

  const card = screen.notice("Held call");
  await shows(card, "About to call send_mail", "1 more call", "bob");
  await editor.screenshot("held-call");
  await screen.decide("Change");
  await screen.rewrite(screen.box("Arguments"), '{"to": 5, "subject": "Lunch"}');
  await screen.decide("Make the Changed Call");
  await shows(card, 'Correct "to"', "still held");
  await editor.screenshot("held-call-refused");
  await click(screen.box("Arguments"));
  await screen.rewrite(screen.box("Arguments"), '{"to": "ann", "subject": "Lunch"}');
  await screen.decide("Make the Changed Call");
  await shows(card, "About to call weather");
  await screen.decide("Fail");
  await screen.rewrite(screen.box("Error message"), "503 Service Unavailable");
  await editor.page.keyboard.press("Enter");
  await shows(screen.status, "Finished");
  expect(asked).toEqual(["/mail/ann"]);
  const results = model.requests[1]!.messages.slice(-2).map(({ content }) => content);
  expect(results).toEqual(["OK 1", expect.stringContaining("503 Service Unavailable")]);
  await shows(screen.rows, "changed by hand", "failed by hand");
  await shows(screen.content, "changed by hand", "failed by hand");
  await editor.screenshot("held-call-marks");

  await screen.press("Back");
  await shows(screen.status, "before model");
  await screen.press("Back");
  const repeats = screen.notice("Repeated calls");
  await shows(repeats, "may make these calls again", "as you changed it", "ann");
  await editor.screenshot("repeated-calls");
  await click(repeats.getByRole("checkbox", { name: "Reuse send_mail" }));
  await shows(repeats, "answered from the record");
  await screen.press("Continue");
  await screen.decide("Change");
  await screen.rewrite(screen.box("Arguments"), '{"to": "ann", "subject": "Lunch"}');
  await screen.decide("Make the Changed Call");
  await shows(card, "About to call weather");
  await screen.decide("Make the Call");
  await shows(screen.status, "Finished");
  expect([asked, model.requests.length]).toEqual([["/mail/ann", "/weather/Oslo"], 3]);
  await editor.command("Remove All Breakpoints");
});
