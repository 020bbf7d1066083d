import { expect, test } from "vitest";
import { debug } from "../support/languages";
import { PYTHON } from "../support/python";

test("a transcript, whose checkpoints hold only a pointer, is shown and edited as its messages", async () => {
  const client = await debug(PYTHON, "python/transcript:graph", { messages: ["hi"] }, { stopOnEntry: false });
  expect(await client.contents()).toEqual(["hi", "1 before", "2 before"]);
  await client.rewindTo("second");
  await client.go("langgraph/removeMessages", { ids: [(await client.messages())[0]!.id] });
  await client.go("continue");
  expect(await client.contents()).toEqual(["1 before", "1 before"]);
  expect((await client.request("langgraph/findings")).findings).toEqual([]);
});
