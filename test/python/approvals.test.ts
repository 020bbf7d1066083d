import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { debug, FIXTURES } from "../support/language";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

/** Up to langgraph 1.2, a plain run repeats it. */
test("in Python, a finished task beside an approval in a subgraph runs as often as in a plain run", async () => {
  const [plain, client] = await Promise.all([
    promisify(execFile)(PYTHON_EXECUTABLE, [...WARM, join(FIXTURES, "calls.py")]),
    debug(PYTHON, "calls:approvedInside", { text: "go" }, { stopOnEntry: false }),
  ]);
  expect(client.first).toBe("interrupt");
  expect(await client.go("continue")).toBe("end");
  expect(client.printed().sort()).toEqual(plain.stdout.trim().split(/\s+/).sort());
});
