/** Where a reopened turn's credentials come from, and what other settings cannot spoil. */
import { Annotation, START, StateGraph, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { expect, test } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { scratchFolder, type Client } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

const STAGING = { url: "staging", api_key: "staging-key" };

function line({ configurable }: LangGraphRunnableConfig) {
  if (configurable?.url === "nowhere") throw new Error("There is no such place.");
  const call = (_: unknown, { configurable }: LangGraphRunnableConfig) => {
    if (configurable!.api_key !== `${configurable!.url}-key`) throw new Error("401");
    return {};
  };
  return new StateGraph(Annotation.Root({ n: Annotation<number> }))
    .addNode("call", call)
    .addEdge(START, "call")
    .compile();
}

async function launch(attributes: Partial<LaunchAttributes>) {
  const client = startInProcess(() => ({ line }));
  await client.launch(attributesFor(IN_PROCESS, "flows:line", attributes));
  return client;
}

async function reopened(configurable?: Record<string, string>, began: Record<string, string> = STAGING) {
  const place = { storage: scratchFolder(), threadId: 1 };
  await (await launch({ ...place, input: {}, configurable: began })).close();
  return launch({ ...place, configurable });
}

test("a launch gives its credential to a turn with its own settings, and to no other", async () => {
  const { api_key } = STAGING;
  const missingAfter = async (began: Record<string, string>) =>
    (await (await reopened({ api_key }, began)).request("langgraph/status")).missingCredentials;
  expect(await missingAfter({ api_key, model: "small" })).toEqual([]);
  expect(await missingAfter(STAGING)).toEqual(["configurable.api_key"]);
  expect(await (await reopened(STAGING)).go("continue")).toBe("end");
  const client = await reopened({ url: "production", api_key: "production-key" });
  await expect(client.request("continue")).rejects.toMatchObject({ code: "needs-credentials" });
  expect(await client.go("restart", { arguments: { graph: "same", configurable: STAGING, stopOnEntry: false } })).toBe(
    "end",
  );
});

test("a URL that is hidden for its password is not taken from a launch in which it leads elsewhere", async () => {
  const missingWith = async (db: string) =>
    (await (await reopened({ db }, { db: "postgres://mina:hunter2hunter2@one/x" })).request("langgraph/status"))
      .missingCredentials;
  expect(await missingWith("postgres://mina:changed2changed@one/x")).toEqual([]);
  expect(await missingWith("postgres://mina:hunter2hunter2@two/x")).toEqual(["configurable.db"]);
});

test("an edit from an earlier session keeps the launch's credential only at the same address", async () => {
  const began = { base_url: "https://one.test/v1", host: "one.test", model: "small", api_key: STAGING.api_key };
  const missingAfter = async (change: object) => {
    const place = { storage: scratchFolder(), threadId: 1, configurable: began };
    const missingIn = async (client: Client) => (await client.request("langgraph/status")).missingCredentials;
    const first = await launch({ ...place, input: {} });
    await first.go("langgraph/configure", { configurable: { ...began, api_key: "[hidden]", ...change } });
    expect(await missingIn(first)).toEqual([]);
    await first.close();
    return missingIn(await launch(place));
  };
  expect(await missingAfter({ model: "large" })).toEqual([]);
  expect(await missingAfter({ base_url: "https://two.test/v1" })).toEqual(["configurable.api_key"]);
  expect(await missingAfter({ host: "two.test" })).toEqual(["configurable.api_key"]);
});

test("a credential that was mistyped is asked for again", async () => {
  const client = await reopened();
  const outcomes = [];
  for (const key of ["typo", STAGING.api_key]) {
    await expect(client.request("continue")).rejects.toMatchObject({ code: "needs-credentials" });
    await client.request("langgraph/credentials", { values: { "configurable.api_key": key } });
    outcomes.push(await client.go("continue"));
  }
  expect(outcomes).toEqual(["exception", "end"]);
});

test("settings that the graph's factory refuses leave the status and the held run as they were", async () => {
  const client = await launch({ input: {}, configurable: STAGING });
  const before = await client.request("langgraph/status");
  await expect(client.request("langgraph/send", { input: {}, configurable: { url: "nowhere" } })).rejects.toThrow(
    "no such place",
  );
  expect(await client.request("langgraph/status")).toEqual(before);
  expect([await client.go("continue"), client.runnersStarted]).toEqual(["end", 2]);
});
