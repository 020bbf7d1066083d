import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

test("an edit that a pending Send will not see says so", async () => {
  const graph = new StateGraph(Annotation.Root({ text: Annotation<string> }))
    .addNode("work", (state) => state)
    .addConditionalEdges(START, ({ text }) => new Send("work", { text }), ["work"])
    .compile();
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "chats:graph", { input: { text: "old" } }));
  await client.go("langgraph/edit", { values: { text: "new" } });
  expect((await client.request("langgraph/status")).notices).toEqual([expect.stringContaining("Sends to work")]);
  await client.go("continue");
  expect(await client.values()).toEqual({ text: "old" });
});
