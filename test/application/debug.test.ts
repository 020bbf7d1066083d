import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { clientOf, PROGRAMS, SERVICES } from "./support";

test.for(SERVICES)("a $language service's requests are held, changed and left alone", async ({ command, graph }) => {
  const storage = scratchFolder();
  const client = startDebugger();
  const status = () => client.request("langgraph/status");
  const resume = () => client.request("continue", { threadId: 1 });
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("launch", { command: command(), cwd: PROGRAMS, storage });
  expect(await client.breakAt("send")).toMatchObject({ breakpoints: [{ verified: true }] });
  await client.request("configurationDone");
  let post = await clientOf(() => client.output("stdout"));
  expect(await status()).toMatchObject({ phase: "empty", application: { calls: 0 } });

  // A second stop waits its turn, and a request that meets none runs on.
  const first = post("invoke", { thread: "a", text: "Ann" });
  expect((await client.stopped()).reason).toBe("function breakpoint");
  const second = post("stream", { thread: "b", text: "Bob" });
  await expect
    .poll(async () => (await status()).application?.waiting)
    .toEqual([{ graph, threadId: "b", description: "Paused before send" }]);
  const asked = await post("invoke", { thread: "c", text: "ask Cy" });
  expect(asked.asks).toHaveLength(1);
  expect(await status()).toMatchObject({
    threadId: "a",
    graph: { key: graph },
    application: { isCallOpen: true, calls: 3 },
  });
  expect((await client.request("evaluate", { expression: 'state["text"]' })).result).toContain("Dear Ann.");

  // An edit changes the answer, and the application's checkpointer.
  await client.go("langgraph/edit", { values: { text: "Edited" } });
  await resume();
  const edited = { text: "Edited", log: ["draft", "sent by ada"], asks: [] };
  expect(await first).toEqual(edited);
  expect(await post("state", { thread: "a" })).toEqual(edited);

  // So does a rewind into a subgraph, in the midst of a stream.
  await client.stopped();
  expect((await status()).threadId).toBe("b");
  await client.rewindTo("spell");
  await client.go("langgraph/edit", { values: { text: "Again" } });
  expect(await client.go("continue")).toBe("function breakpoint");
  await resume();
  expect((await second).slice(-2)).toEqual([{ review: { text: "Again." } }, { send: { log: ["sent by ada"] } }]);
  expect(await post("sent")).toEqual(["Edited", "Again."]);

  // The application's own answer to an interrupt goes on with that turn.
  const answered = post("events", { thread: "c", resume: "yes" });
  await client.stopped();
  expect((await client.request("langgraph/turns")).turns).toHaveLength(1);
  await client.go("langgraph/edit", { values: { text: "By event" } });
  expect(await client.go("next")).toBe("end");
  expect(await answered).toMatchObject({ text: "By event" });

  // A branch that ends at a question gives the id under which the application can answer it.
  await client.breakAt("review/spell");
  const rerouted = post("invoke", { thread: "a", text: "Di" });
  await client.stopped();
  await client.go("langgraph/edit", { values: { text: "ask Di" } });
  await client.breakAt();
  await resume();
  const { asks } = await rerouted;
  expect((await post("state", { thread: "a" })).asks).toEqual(asks);
  const final = await post("invoke", { thread: "a", resume: { [asks[0]]: "fine" } });
  expect(final).toEqual({ text: "ask Di. fine", log: [...edited.log, ...edited.log], asks: [] });

  // An edit that leaves nothing to run still gives the call its answer.
  await client.breakAt("send");
  const unsent = post("invoke", { thread: "f", text: "Flo" });
  await client.stopped();
  await client.breakAt();
  await client.go("langgraph/route", { next: ["__end__"] });
  await resume();
  expect(await unsent).toEqual({ text: "Dear Flo.", log: ["draft"], asks: [] });
  expect(await post("state", { thread: "f" })).toEqual(await unsent);

  // A call that the application gives up is held no longer, also on a branch. An edit leaves its checkpointer alone.
  for (const thread of ["plain", "edited"]) {
    await client.breakAt("review", "send");
    const cancelled = post("invoke", { thread, text: "Gus" });
    await client.stopped();
    if (thread === "edited") await client.go("langgraph/edit", { values: { text: "Guy" } });
    await client.go("continue");
    await client.breakAt();
    await post("cancel");
    expect(await client.stopped()).toMatchObject({ text: "The application has cancelled the call." });
    expect(await cancelled).toHaveProperty("error");
    const before = await post("state", { thread });
    await client.go("langgraph/edit", { values: { text: "Too late" } });
    expect(await client.go("continue")).toBe("end");
    expect(await post("state", { thread })).toEqual(before);
  }

  // Once a call has returned, its past runs in the debugger alone.
  await client.go("langgraph/openThread", { threadId: "b" });
  await client.rewindTo("review");
  expect((await status()).needsApplication).toBeUndefined();
  await client.go("langgraph/edit", { values: { text: "Branch" } });
  expect(await client.go("continue")).toBe("end");
  expect(await client.values()).toEqual({ text: "Branch.", log: edited.log });
  expect((await post("state", { thread: "b" })).text).toBe("Again.");

  expect(await post("invoke", { thread: "d", text: "fail" })).toEqual({ error: "The mail server is down" });
  await post("exit");
  expect((await client.stopped()).reason).toBe("end");
  expect(client.bodies("exited")).toEqual([{ exitCode: 3 }]);
  expect(client.output("console")).toContain("failed, in thread d");
  await client.go("langgraph/openThread", { threadId: "d" });
  expect((await status()).needsApplication).toBe(true);
  await expect(resume()).rejects.toMatchObject({ code: "only-in-application" });

  // Stop ends a held request, and does not let it run on.
  await client.request("restart");
  post = await clientOf(() => client.output("stdout"), 2);
  await client.request("pause", { threadId: 1 });
  const cut = post("invoke", { thread: "e", text: "Eve" }).catch(() => "cut");
  expect((await client.stopped()).reason).toBe("entry");
  await client.close();
  expect(await cut).toBe("cut");

  const later = startDebugger();
  expect((await later.launch({ graph, threadId: "c", cwd: PROGRAMS, storage })).reason).toBe("end");
  expect(await later.request("langgraph/status")).toMatchObject({ code: "exited" });
  expect((await later.values()).text).toBe("By event");
  expect((await later.request("langgraph/diagram")).mermaid).toContain("approve");
});

test.for(SERVICES)("a $language service answers a held request when the adapter dies", async ({ command }) => {
  const client = startDebugger();
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("launch", { command: command(), cwd: PROGRAMS, storage: scratchFolder(), stopOnEntry: true });
  await client.request("configurationDone");
  const post = await clientOf(() => client.output("stdout"));
  onTestFinished(() => post("exit").catch(() => {}));
  const held = post("invoke", { thread: "a", text: "Ann" });
  await client.stopped();
  client.process.kill("SIGKILL");
  expect((await held).text).toBe("Dear Ann.");
  expect((await post("invoke", { thread: "a", text: "Bob" })).log).toHaveLength(4);
});
