import { describe, expect, test } from "vitest";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const GO = { text: "go" };

describe.each(RUNNERS)("subgraphs that a function calls, in $name", (language) => {
  test("one whose state the node reads first goes on from an edit", async () => {
    const client = await debug(language, "calls:readsState", GO);
    await client.breakAt("work/sum");
    await client.go("continue");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.go("continue");
    expect(await client.values()).toEqual({ text: "edited sum" });
    expect(client.printed()).toEqual(["fetch", "sum"]);
  });

  test("a node that reads the history sees only its own branch, with an edit in its checkpoint's place", async () => {
    const client = await debug(language, "calls:readsHistory", GO, { stopOnEntry: false });
    expect(await client.values()).toEqual({ text: "=, go=go, go fetch=go fetch, go fetch sum=go fetch sum" });
    await client.rewindTo("sum");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.go("continue");
    expect(await client.values()).toEqual({ text: "=, go=go, edited=edited, edited sum=edited sum" });
  });
});
