/** When two model calls are the same, whichever language made them. */
import { expect, it } from "vitest";
import type { Fields, JsonObject, Value } from "../../src/protocol/values";
import { withoutCredentials } from "../../src/session/calls/model-settings";
import { digestOfSetup, Sameness } from "../../src/session/calls/sameness";
import { Secrets } from "../../src/session/credentials/secrets";

const secrets = new Secrets();
const sameness = new Sameness({ read: (text) => JSON.parse(text) as Value }, secrets);
const ofSetup = (fields: JsonObject): string => digestOfSetup(withoutCredentials({ model: "m", ...fields }, secrets));
const ofMessage = (fields: Fields): string =>
  sameness.ofMessages(JSON.stringify({ $lg: "message", fields: { type: "ai", content: "Hi", ...fields } }));

it.each<[JsonObject, boolean]>([
  [{ apiKey: "k", openai_api_key: "k", configuration_secret: "k", default_headers: { a: "b" } }, true],
  [{ streamUsage: true, stream_options: {}, maxRetries: 1, request_timeout: 5, ls_provider: "p", stop: null }, true],
  [{ eos_token: "</s>" }, false],
  [{ maxTokens: 5 }, false],
  [{ base_url: "http://other" }, false],
])("a model with %j is the same: %s", (fields, isSame) => {
  expect(ofSetup(fields) === ofSetup({})).toBe(isSame);
});

it("a tool's argument counts whatever its name", () => {
  const withArgument = (name: string): string => ofSetup({ tools: [{ properties: { [name]: { type: "string" } } }] });
  expect(withArgument("password")).not.toBe(withArgument("timeout"));
});

it.each<[Fields, boolean]>([
  [{ id: "1", usage_metadata: { total_tokens: 1 }, tool_calls: [], additional_kwargs: { refusal: null } }, true],
  [{ invalid_tool_calls: [{ id: "1", name: "add", args: "{" }] }, false],
  [{ additional_kwargs: { reasoning: "Because" } }, false],
  [{ name: "mina" }, false],
])("a message with %j is the same: %s", (fields, isSame) => {
  expect(ofMessage(fields) === ofMessage({})).toBe(isSame);
});
