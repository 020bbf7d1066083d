/** Python's runner cuts a value as the host does, so an edit shares the pieces that it leaves alone. Its sets share theirs too. */
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashOf } from "../../src/values/blobs";
import { Splitter } from "../../src/values/splitter";
import { base64, text } from "../fixtures/shapes/content";
import { ROOT, scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { PYTHON, PYTHON_EXECUTABLE } from "../support/python";

const PROGRAM = `
import base64, hashlib, json, sys
from _langgraph_debugger.values import pieces, recent, secret_texts
secret, values = json.loads(sys.stdin.buffer.read())
secret_texts.set_secret_texts({"uncut": [secret]})
splitter = pieces.Splitter(lambda text: base64.urlsafe_b64encode(hashlib.sha256(text).digest())[:22].decode(), recent.Recent())
print(json.dumps([splitter.write(value) for value in values]))`;

test("texts, lists and objects get the same hashes in both languages, and no secret is cut", () => {
  const secret = "correct horse, battery\nstaple";
  const prose = text(0, 60_000);
  const values = [
    prose,
    prose + text(1),
    `${prose.slice(0, 30_000)}é${prose.slice(30_000)}`,
    "lorem ipsum ".repeat(5000),
    `data:image/png;base64,${base64(0, 100_000)}`,
    Array.from({ length: 300 }, (_, at) => base64(at, 4 * (at % 20)) + secret).join(""),
    Array.from({ length: 3000 }, (_, at) => at),
    Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`f${at}`, { lines: [text(at, 4 * at)] }])),
  ];
  const printed = execFileSync(PYTHON_EXECUTABLE, ["-B", "-c", PROGRAM], {
    cwd: join(ROOT, "src/runner/python"),
    input: JSON.stringify([secret, values]),
  });
  expect(JSON.parse(String(printed))).toEqual(values.map((value) => new Splitter(hashOf, () => [secret]).write(value)));
});

test("a set that grows costs what is new, and is no change in a run that orders it otherwise", async () => {
  const storage = scratchFolder();
  const client = await debug(PYTHON, "shapes/large:crawler", {}, { storage, recursionLimit: 99, stopOnEntry: false });
  await client.go("langgraph/send", { input: {} });
  expect((await client.history()).slice(-2).map(({ summary }) => summary)).toEqual(["no change", "count"]);
  expect((await client.values()).pages).toHaveLength(1600);
  await client.close();
  expect(statSync(join(storage, "store.sqlite")).size).toBeLessThan(600_000);
});
