import { expect, test } from "vitest";
import { debug } from "../support/language";
import { PYTHON } from "../support/python";

test("in Python, of two tasks that fail, the run stops at the one whose error ended it", async () => {
  const client = await debug(PYTHON, "python/two_failures:graph", { n: 0 }, { stopOnEntry: false });
  expect(await client.state()).toMatchObject({ error: { message: "early" } });
});
