/** A step costs what is new in it, whatever the state's shape, and what is stored in pieces is still one value. */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STORE_FILE } from "../../src/protocol/names";
import { Database } from "../../src/store/database";
import { base64, text } from "../fixtures/shapes/content";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const [language] = RUNNERS as [(typeof RUNNERS)[number]];
const digest = (data: string | Uint8Array) => createHash("sha256").update(data).digest("hex");

function stored(storage: string) {
  const database = new Database(join(storage, STORE_FILE), { readOnly: true });
  const sql = "SELECT count(*) AS rows, sum(octet_length(text)) AS bytes FROM blobs";
  const totals = database.prepare<{ rows: number; bytes: number }>(sql).get()!;
  database.close();
  return totals;
}

test.for([
  ["files", ["files", "/notes/40.md", "content", 0], text(40).split("\n")[0]],
  ["growingText", ["draft"], Array.from({ length: 60 }, (_, at) => text(at)).join("")],
  ["nestedList", ["research", "notes", 40, "text"], text(40)],
  ["sentState", ["notes", 40], text(40)],
] as const)("%s stores each step's 2 kB a few times at most", async ([graph, path, expected]) => {
  const storage = scratchFolder();
  const client = await debug(
    language,
    `shapes/graphs:${graph}`,
    { size: 60 },
    { storage, recursionLimit: 99, stopOnEntry: false },
  );
  expect((await client.request("langgraph/value", { path: [...path] })).value === expected).toBe(true);
  expect(stored(storage).bytes).toBeLessThan(60 * 2000 * 3);
});

test("large parts are stored once, a change in place is caught, and a node gets them back after an edit", async () => {
  const storage = scratchFolder();
  const client = await debug(language, "shapes/large:graph", {}, { storage, stopOnEntry: false });
  const image = Buffer.from(base64(0, 2_000_000), "base64");
  const rest = [49_999, digest(image), digest(`${text(0, 200_000)}😀`), { $lg: "pieces", refs: ["x"] }];
  const seen = async () => (await client.request("langgraph/value", { path: ["seen"] })).value;
  expect(await seen()).toEqual(["spoilt", [text(99)], ...rest]);
  expect((await client.request("langgraph/findings")).findings).toMatchObject([
    { kind: "mutation", key: "files", node: "spoil" },
  ]);
  const { rows, bytes } = stored(storage);
  expect(rows).toBeLessThan(1200);
  expect(bytes).toBeLessThan(1.1 * (image.length + 200_000 + 100 * 2000 + 50_000 * 6));

  const { changes } = await client.request("langgraph/changes", {
    checkpointId: await client.rewindTo("look"),
    detailed: true,
  });
  expect(changes[0]!.differences![0]!.places).toEqual([{ path: ["f70", "lines", 1], after: "spoilt" }]);
  const page = await client.request("langgraph/state", { key: "numbers", start: 40_000, count: 2 });
  expect(page).toMatchObject({ values: { numbers: [40_000, 40_001] }, total: 50_000 });
  await client.go("langgraph/setValue", { path: ["files", "f99", "lines"], value: ["new"] });
  await client.go("langgraph/reload");
  await client.go("continue");
  expect(await seen()).toEqual(["spoilt", ["new"], ...rest]);
  expect((await client.history()).at(-1)!.summary).toBe("seen");
  expect(stored(storage).bytes - bytes).toBeLessThan(10_000);
});
