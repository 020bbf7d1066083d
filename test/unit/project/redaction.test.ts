/** What counts as a credential, and how it is kept out of texts, settings and a runner's reports. */
import { describe, expect, it } from "vitest";
import type { RunnerEvent } from "../../../src/protocol/runner/events";
import type { Report } from "../../../src/protocol/runner/host-methods";
import type { JsonObject } from "../../../src/protocol/values";
import { hidden, leavesIn, revealed } from "../../../src/session/credentials/hide";
import { OutputFilter } from "../../../src/session/credentials/output-filter";
import { Secrets } from "../../../src/session/credentials/secrets";
import { Redaction } from "../../../src/session/targets/redaction";
import { hashOf } from "../../../src/values/blobs";

function secretsOf(fromFile: Record<string, string>, inherited: Record<string, string> = {}): Secrets {
  const secrets = new Secrets();
  const variables = new Map(Object.keys(fromFile).map((name) => [name, "file" as const]));
  secrets.addEnvironment({
    env: { ...inherited, ...fromFile },
    variables,
    overruled: {},
    file: "/home/mina/shop/graph.ts",
  });
  return secrets;
}

describe("in an error", () => {
  it("an env file's key is hidden although the shell's has won, as the code may load that file itself", () => {
    const secrets = new Secrets();
    const [env, overruled] = [{ SHOP_KEY: "shells-secret" }, { SHOP_KEY: "files-secret" }];
    secrets.addEnvironment({ env, overruled, variables: new Map(), file: "/shop/graph.ts" });
    expect(secrets.hideInError("Bad files-secret.")).toBe("Bad ${SHOP_KEY}.");
  });

  it.each([
    ["OPENAI_API_KEY", "sk-a+b(c).d"],
    ["SHOP_KEY", "very-secret"],
    ["GITHUB_TOKEN", "lowercaseonly"],
    ["PGPASSWORD", "hunter2"],
    ["SECRET_KEY_BASE", "0123456789abcdef"],
    ["DATABASE_URL", "postgres://admin:hunter2@db/shop"],
    ["RPC_URL", "https://rpc.example/v2/a1b2c3d4e5f6a7b8c9d0e1f2"],
    ["SEARCH", "a1b2c3d4e5f6a7b8c9d0e1f2"],
  ])("the shell's %s is hidden", (name, value) => {
    expect(secretsOf({}, { [name]: value }).hideInError(`Bad ${value}.`)).toBe(`Bad \${${name}}.`);
  });

  it.each([
    ["MODEL", "openai/gpt-4o-mini"],
    ["PATH", "/usr/local/bin:/usr/bin"],
    ["SHOP", "/home/mina/shop"],
    ["OPENAI_BASE_URL", "http://localhost:11434/v1"],
    ["SORT_KEY", "created_at"],
    ["SECRET_NAME", "prod/shop"],
    ["GOOGLE_APPLICATION_CREDENTIALS", "/etc/shop/account.json"],
    ["OPENAI_API_KEY", "ollama"],
  ])("an env file's %s=%s is not", (name, value) => {
    expect(secretsOf({ [name]: value }).hideInError(`Bad ${value}.`)).toBe(`Bad ${value}.`);
  });

  it("a value of which nothing is known is hidden if it is from an env file", () => {
    const secrets = secretsOf({ SHOP: "open sesame" }, { GREETING: "good morning" });
    expect(secrets.hideInError("open sesame, good morning")).toBe("${SHOP}, good morning");
  });

  it("a credential is found escaped, and as a part of a variable", () => {
    const secrets = secretsOf({
      PASSWORD: "a'b\"c\\dé 1",
      URL: "db://mina:p%40ssw0rd@db",
      SERVERS: '{"shop":{"headers":{"X-Auth":"inner-secret"}}}',
    });
    const spellings = [String.raw`a'b\"c\\dé 1`, String.raw`a\'b"c\\dé 1`, String.raw`a'b\"c\\d\u00e9 1`];
    for (const spelling of [...spellings, JSON.stringify(spellings[0]).slice(1, -1), "a'b%22c%5Cd%C3%A9%201"]) {
      expect(secrets.hideInError(spelling)).toBe("${PASSWORD}");
    }
    expect(secrets.hideInError("p@ssw0rd inner-secret")).toBe("[hidden] [hidden]");
  });

  it("a credential that only the code knows is found by its form", () => {
    expect(secretsOf({}).hideInError("redis://:abc@cache https://a.example/?q=1&api_key=abc Bearer abcd1234")).toBe(
      "redis://:[hidden]@cache https://a.example/?q=1&api_key=[hidden] Bearer [hidden]",
    );
  });

  it("a very long value is no burden", () => {
    const value = "x".repeat(200_000);
    expect(secretsOf({ LONG: value }).hideInError(`Bad ${value}.`)).toBe("Bad ${LONG}.");
  });

  it("output that was cut inside a credential does not keep its end", () => {
    const redaction = new Redaction(secretsOf({ API_KEY: "first-half-second-half" }));
    expect(redaction.lastWords("It ended:\nf-second-half and more")).toBe("It ended:\n… and more");
  });
});

describe("output", () => {
  function filtered(pieces: string[]): string[] {
    const shown: string[] = [];
    const filter = new OutputFilter(secretsOf({ API_KEY: "sk-secret-sk" }).possible, (text) => shown.push(text));
    for (const piece of pieces) filter.write(piece);
    filter.end();
    return shown;
  }

  it("has no credential, wherever it is cut", () => {
    const text = "a sk-secret-sk sk-secret-sksk-sec";
    const cuts = [...text].map((_, at) => [text.slice(0, at), text.slice(at)]);
    for (const pieces of [...cuts, [...text]]) {
      expect(filtered(pieces).join("")).toMatch(/^a (s|sk|sk-)?\$\{API_KEY\} (s|sk|sk-)?\$\{API_KEY\}sk-sec$/);
    }
  });

  it("does not wait where it only ends as a credential begins", () => {
    expect(filtered(["tasks", " ask", "\n"])).toEqual(["tasks", " ask", "\n"]);
  });
});

describe("a turn's settings", () => {
  const secrets = secretsOf({ MODEL: "gpt-4o-mini", DB_PASSWORD: "postgres" }, { SHOP_TOKEN: "from-the-shell" });

  it("keep what is plain", () => {
    const configurable = {
      ...{ model: "gpt-4o-mini", max_tokens: 100, sort_key: "ts-1", eos_token: "</s>", customer_key: "acme" },
      ...{ user_id: "0b9f6c1e-5a0d-4c57-9d53-0f6a3f1f7a11", url: "https://shop.example/a?b=c", backend: "postgres" },
      ...{ use_password: true, api_key: "", secretary: "Mina", auth: { user_id: "u1" }, tokenizer: "cl100k" },
    };
    expect(hidden({ configurable }, secrets).configurable).toEqual(configurable);
  });

  it("lose their credentials, which can be put back", () => {
    const settingsWith = (value: (given: string | number) => string | number): JsonObject => ({
      ...{ apiKey: value("k"), openai_key: value("sk-1"), session_key: value("abc"), password: value(123456) },
      ...{ db: value("postgres://mina:pw@db"), note: value("Use from-the-shell"), api_keys: [value("a")] },
      ...{ token: value("said-twice-1"), copy: value("said-twice-1") },
      servers: [{ headers: { "X-Team": value("red"), "Content-Type": "application/json" } }],
    });
    const settings = { context: settingsWith((given) => given) };
    const without = hidden(settings, secrets);
    expect(without.context).toEqual(settingsWith(() => "[hidden]"));
    expect(revealed(without, leavesIn(settings))).toEqual({ settings, missing: [] });
  });
});

describe("a runner's reports, whose blobs are sent only once", () => {
  const RAW = '{"message":"bad hunter22"}';
  const CLEAN = '{"message":"bad ${KEY}"}';
  const listOf = (item: string): string => JSON.stringify({ $lg: "list", length: 1, height: 0, refs: [hashOf(item)] });

  function reportOf(event: RunnerEvent, ...texts: string[]): Report {
    return { runId: 1, blobs: Object.fromEntries(texts.map((text) => [hashOf(text), text])), events: [event] };
  }

  function writing(channel: string, text: string): RunnerEvent {
    const place = { threadId: "t", namespace: "", checkpointId: "c", taskId: "a" };
    return { kind: "writes", ...place, writes: [[channel, hashOf(text)]] };
  }

  function calling(input: string): RunnerEvent {
    return { kind: "call", taskId: "a", callKind: "model", name: "m", input: hashOf(input), durationMs: 1 };
  }

  it("redacts an error each time it is thrown, and leaves the same value in the state whole", () => {
    const redaction = new Redaction(secretsOf({ KEY: "hunter22" }));
    const clean = reportOf(writing("__error__", CLEAN), CLEAN);
    expect(redaction.report(reportOf(writing("__error__", RAW), RAW))).toEqual(clean);
    expect(redaction.report(reportOf(writing("__error__", RAW)))).toEqual(clean);
    expect(redaction.report(reportOf(writing("lastError", RAW)))).toEqual(reportOf(writing("lastError", RAW), RAW));
  });

  it("redacts what the graph's own checkpointer says of a value", () => {
    const refusing = (reason: string): Report =>
      reportOf({ kind: "refusal", namespace: "", channel: "client", path: [], type: "Client", reason });
    const redaction = new Redaction(secretsOf({ KEY: "hunter22" }));
    expect(redaction.report(refusing("no Client(hunter22)"))).toEqual(refusing("no Client(${KEY})"));
  });

  it("redacts a prompt, and leaves the same list in the state whole", () => {
    const redaction = new Redaction(secretsOf({ KEY: "hunter22" }));
    expect(redaction.report(reportOf(calling(listOf(RAW)), RAW, listOf(RAW)))).toEqual(
      reportOf(calling(listOf(CLEAN)), CLEAN, listOf(CLEAN)),
    );
    const written = writing("messages", listOf(RAW));
    expect(redaction.report(reportOf(written))).toEqual(reportOf(written, RAW, listOf(RAW)));
  });
});
