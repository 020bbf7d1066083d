/** Python's side of the runner protocol cannot drift from the schemas. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PROTOCOL_FILE, protocolSource } from "../../scripts/lib/python-protocol.mjs";

test("protocol.py is what the schemas give", async () => {
  const advice = `${PROTOCOL_FILE} is out of date. Run: node scripts/python-protocol.mjs`;
  expect(readFileSync(PROTOCOL_FILE, "utf8"), advice).toBe(await protocolSource());
});
