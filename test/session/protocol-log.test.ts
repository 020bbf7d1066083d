/** The trace that a user attaches to a bug report. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Annotation, interrupt, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

test("the trace has the messages of both connections from the first on, and nothing that the user wrote", async () => {
  const graph = new StateGraph(Annotation.Root({ zebraKey: Annotation<string> }))
    .addNode("zebraNode", () => {
      console.log("zebra output");
      throw new Error(interrupt("zebra question"));
    })
    .addEdge(START, "zebraNode")
    .compile();
  const trace = join(scratchFolder(), "trace.log");
  const settings = { input: { zebraKey: "zebra" }, env: { API_KEY: "zebra-key" }, threadId: "zebra", trace };
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "traps:graph", settings));
  await client.go("continue");
  expect(await client.go("langgraph/resume", { value: "zebra answer" })).toBe("exception");
  await expect(client.request("evaluate", { expression: "zebra" })).rejects.toThrow("zebra is not defined");
  await expect(client.request("zebra")).rejects.toThrow("not supported");
  await client.close();

  const text = readFileSync(trace, "utf8");
  expect(client.output()).toContain(`The trace is in ${trace}`);
  expect(text).not.toMatch(/zebra|traps/i);
  expect(text).toMatch(/^langgraph-debugger \d.*\n.*client > adapter {2}initialize id=1\n/);
  for (const line of [
    "adapter > runner  load runner=1 id=1",
    "runner > adapter  load: done",
    "runner > adapter  gate",
    "taskFinished",
    "adapter > client  event stopped reason=exception",
    "adapter > client  evaluate: failed (graph)",
    "client > adapter  (unknown)",
  ]) {
    expect(text).toContain(line);
  }

  const elsewhere = attributesFor(IN_PROCESS, "traps:graph", { trace: join(trace, "inside") });
  await expect(startInProcess().launch(elsewhere)).rejects.toMatchObject({ code: "no-trace" });
});
