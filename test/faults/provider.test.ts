/** A provider that refuses, drops the stream or never answers. */
import { expect, onTestFinished, test } from "vitest";
import { debug, LANGUAGES } from "../support/languages";
import { startModelServer } from "../support/model-server";

test.for(LANGUAGES)("$name: the step can be tried again after each, and no half reply stays", async (language) => {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  server.script({ fault: 429 }, { content: "Half a reply", fault: "drop" }, { fault: "hang" }, "Hello");
  const input = { messages: [{ role: "user", content: "Hi" }] };
  const client = await debug(language, "chats:agent", input, { env: server.env });

  for (const cause of [/429/, /terminated|closed|connection/i]) {
    expect(await client.go("continue")).toBe("exception");
    expect(await client.state()).toMatchObject({ next: ["model"], error: { message: expect.stringMatching(cause) } });
    expect(await client.contents()).toEqual(["Hi"]);
    const { calls } = await client.request("langgraph/calls", { pending: true });
    expect(calls.at(-1)!.error!.message).toMatch(cause);
  }

  await client.request("continue");
  await expect.poll(() => server.requests.length).toBe(3);
  await client.request("pause");
  expect((await client.state()).tasks).toMatchObject([{ name: "model", status: "running" }]);
  expect(await client.go("restart")).toBe("entry");
  expect(await client.go("continue")).toBe("end");
  expect(await client.contents()).toEqual(["Hi", "Hello"]);
});
