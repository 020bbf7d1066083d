/** Apply to Source while the application is running the thread. */
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";

/** The application's node is at work until `finish`. The user has imported its thread and edited it. */
async function editedWhileRunning(beforeApplying?: (finish: () => Promise<unknown>) => Promise<unknown>) {
  let [begin, release] = [() => {}, () => {}];
  const begun = new Promise<void>((resolve) => (begin = resolve));
  const finish = () => (release(), running);
  const checkpointer = new (class extends MemorySaver {
    override async put(...given: Parameters<MemorySaver["put"]>) {
      if (given[2].source === "update") await beforeApplying?.(finish);
      return super.put(...given);
    }
  })();
  const graph = new StateGraph(Annotation.Root({ note: Annotation<string> }))
    .addNode("slow", () => (begin(), new Promise<object>((resolve) => (release = () => resolve({ note: "theirs" })))))
    .addEdge(START, "slow")
    .compile({ checkpointer });
  const running = graph.invoke({ note: "" }, { configurable: { thread_id: "t" }, durability: "sync" });
  await begun;
  const language = { ...IN_PROCESS, start: () => startInProcess(() => ({ chat: graph })) };
  const client = await debug(language, "application/graphs:chat", undefined, { importFrom: "graph" });
  await client.go("langgraph/edit", { values: { note: "mine" } });
  return { client, finish };
}

test("a write between the check and the change is reported, and the edit stays", async () => {
  const { client } = await editedWhileRunning((finish) => finish());
  await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(
    "The change was written, but the application was running thread t",
  );
  expect([await client.values(), client.output("console")]).toEqual([
    { note: "mine" },
    expect.not.stringContaining("Applied"),
  ]);
});

test("a step that has not ended is named beforehand, and the next import says that the change was passed over", async () => {
  const { client, finish } = await editedWhileRunning();
  const { notices } = await client.request("langgraph/applyToSource", { preview: true });
  expect(notices).toEqual([expect.stringContaining("newest step has not ended")]);
  await client.go("langgraph/applyToSource", {});
  expect(client.output("console")).not.toContain("does not have that change");
  await finish();
  await client.go("langgraph/importThread", { source: "graph", threadId: "t" });
  expect([await client.values(), client.output("console")]).toEqual([
    { note: "theirs" },
    expect.stringContaining("does not have that change"),
  ]);
});
