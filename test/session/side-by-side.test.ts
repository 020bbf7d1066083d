/** One node calls several subgraphs at once. The cursor goes to the one that ended the node, wherever it stands among them. */
import { EventEmitter, once } from "node:events";
import { Annotation, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

const State = Annotation.Root({ text: Annotation<string> });

/** `act` is in the subgraph that is called first, and waits for the other to end. */
async function stoppedBy(act: (text: string) => string) {
  const news = new EventEmitter();
  const [firstBegan, otherEnded] = [once(news, "began"), once(news, "ended")];
  const first = new StateGraph(State)
    .addNode("act", async ({ text }) => {
      news.emit("began");
      await otherEnded;
      return { text: act(text) };
    })
    .addEdge(START, "act")
    .compile();
  const other = new StateGraph(State)
    .addNode("rest", () => ({ text: "rested" }))
    .addEdge(START, "rest")
    .compile();
  const graph = new StateGraph(State)
    .addNode("both", async (state) => {
      const results = await Promise.all([
        first.invoke(state),
        firstBegan.then(() => other.invoke(state)).finally(() => news.emit("ended")),
      ]);
      return { text: results.map(({ text }) => text).join(" ") };
    })
    .addEdge(START, "both")
    .compile({ checkpointer: new MemorySaver() });
  const client = startInProcess(() => ({ graph }));
  const { reason } = await client.launch(
    attributesFor(IN_PROCESS, "chats:graph", { input: { text: "bad" }, stopOnEntry: false }),
  );
  return { client, place: [reason, ...(await client.frames()).map(({ name }) => name)] };
}

test("a question of the first is shown inside it", async () => {
  const { client, place } = await stoppedBy(() => interrupt("Which?"));
  expect(place).toEqual(["interrupt", "act", "both"]);
  expect(await client.go("langgraph/resume", { value: "this" })).toBe("end");
  expect(await client.values()).toEqual({ text: "this rested" });
});

test("an error of the first is shown inside it, where an edit mends it", async () => {
  const { client, place } = await stoppedBy((text) => {
    if (text === "bad") throw new Error("Bad text.");
    return text;
  });
  expect(place).toEqual(["exception", "act", "both"]);
  await client.go("langgraph/edit", { values: { text: "good" } });
  expect(await client.go("continue")).toBe("end");
  expect(await client.values()).toEqual({ text: "good rested" });
});
