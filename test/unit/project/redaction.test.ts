/** Redacting a runner's reports, whose blobs are sent only once. */
import { expect, it } from "vitest";
import type { Report } from "../../../src/protocol/runner/methods";
import { Redaction } from "../../../src/session/targets/redaction";
import { hashOf } from "../../../src/values/blobs";

const RAW = '{"message":"bad hunter22"}';
const CLEAN = '{"message":"bad ${KEY}"}';

function writing(channel: string, text: string, isSent: boolean): Report {
  const place = { threadId: "t", namespace: "", checkpointId: "c", taskId: "a" };
  const blobs = isSent ? { [hashOf(text)]: text } : {};
  return { runId: 1, blobs, events: [{ kind: "writes", ...place, writes: [[channel, hashOf(text)]] }] };
}

it("redacts an error each time it is thrown, and leaves the same value in the state whole", () => {
  const redaction = new Redaction((text) => text.replace("hunter22", "${KEY}"));
  expect(redaction.report(writing("__error__", RAW, true))).toEqual(writing("__error__", CLEAN, true));
  expect(redaction.report(writing("__error__", RAW, false))).toEqual(writing("__error__", CLEAN, true));
  expect(redaction.report(writing("lastError", RAW, false))).toEqual(writing("lastError", RAW, true));
});
