import { expect, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";
import { PROGRAMS } from "./support";

test.for([
  { language: "Node", command: () => [process.execPath, "mailer.mjs"] },
  { language: "Python", command: () => [PYTHON_EXECUTABLE, "mailer.py"] },
])("the calls inside a $language application are held", async ({ command }) => {
  const client = startDebugger();
  const held = () => client.request("langgraph/heldCall", {});
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("launch", { command: command(), cwd: PROGRAMS, storage: scratchFolder() });
  expect(await client.breakAt("model:*", "tool:mail")).toMatchObject({
    breakpoints: [{ verified: true }, { verified: true }],
  });
  await client.request("configurationDone");
  expect((await client.stopped()).reason).toBe("function breakpoint");
  await client.go("langgraph/releaseCall", { output: { content: "cy" } });
  expect((await held()).input).toEqual({ to: "cy" });
  expect((await client.request("langgraph/tryCall")).outputs).toMatchObject([{ content: "bob" }]);
  await client.breakAt({ name: "tool:mail", condition: 'input.to == "bob"' });
  await client.go("langgraph/releaseCall", { input: { to: "ann" } });

  // The call that an edit gives up is not made, and nor is the one that Stop ends.
  await client.go("langgraph/edit", { values: { text: "Edited" } });
  await client.go("continue");
  await client.go("langgraph/releaseCall", { output: "faked" });
  expect(await client.values()).toEqual({ text: "Three" });
  await client.close();
  expect(client.printed()).toEqual(["mail ann", "One sent", "Edited faked"]);
});
