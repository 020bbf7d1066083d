import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { UserError } from "../../src/protocol/errors";
import { traceOf } from "../../src/session/inspect/trace";
import { findings, stepChanges } from "../../src/session/inspect/queries";
import { historyEntry } from "../../src/session/inspect/history";
import { stateOf } from "../../src/session/inspect/state";
import { pastPosition, positionIn, wayBack } from "../../src/session/position";
import { Shapes } from "../../src/session/shapes";
import { Store } from "../../src/store/store";
import { Thread } from "../../src/store/thread";
import { Checksum, FORMAT, LISTS, TEXTS } from "../../src/store/threads/file-format";
import { portableFrom } from "../../src/store/threads/file-paths";
import { parseThreadFile, type ThreadFile } from "../../src/store/threads/file-reader";
import { importThread } from "../../src/store/threads/transfer";
import { hashOf } from "../../src/values/blobs";
import { withKeys } from "../support/json";
import { FIXTURES } from "../support/language";

/** Written by format 1, which every later version must read. */
const text = readFileSync(join(FIXTURES, "application/format-1.langgraph-thread.json"), "utf8");
const parse = (file: string) => parseThreadFile("t.json", [Buffer.from(file)]);
const original = plain(parse(text));
const runs = { numRuns: Number(process.env.THREAD_FILE_RUNS ?? 160), seed: Number(process.env.THREAD_FILE_SEED ?? 1) };

const folder = mkdtempSync(join(tmpdir(), "lgd-test-"));
let store: Store;
beforeAll(() => void (store = new Store(folder)));
afterAll(async () => {
  await store.close();
  rmSync(folder, { recursive: true });
});

function plain({ checkpoints, rows, blobs, ...rest }: ThreadFile) {
  const texts = Object.fromEntries(blobs.hashes().map((hash) => [hash, blobs.text(hash)]));
  return JSON.parse(JSON.stringify({ ...rest, checkpoints: [...checkpoints], rows: [...rows], blobs: texts }));
}

/** Gives any content a right checksum, which the writer would not. */
function threadFileText(content: Record<string, unknown>): string {
  const thread = { ...content };
  for (const member of ["position", "details"]) thread[member] = JSON.stringify(content[member]);
  for (const member of LISTS) thread[member] = [content[member] ?? []].flat().map((record) => JSON.stringify(record));
  const checksum = new Checksum();
  for (const member of [...TEXTS, ...LISTS])
    for (const line of [thread[member] ?? []].flat()) checksum.addLine(member, String(line));
  return JSON.stringify({ format: FORMAT, version: 2, thread, checksum: checksum.end() });
}

/** Nothing if the reader refuses it as it should. */
function read(damaged: string) {
  try {
    return parse(damaged);
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect((error as Error).message).toMatch(/^t\.json (is damaged|is not a thread file|was written by a newer)/);
    return undefined;
  }
}

let copies = 0;

/** Stores it, and looks at every checkpoint as the views do. */
async function storeAndLook(content: ThreadFile) {
  const { graph, id } = await importThread(store, { ...content, id: `copy ${copies++}` }, folder);
  const thread = new Thread(store, graph, id);
  const shapes = new Shapes({ nodes: [], edges: [], stateKeys: ["log", "n"] }, thread.details);
  const positions = [...thread.checkpoints.values()].map((checkpoint) => pastPosition(thread, checkpoint));
  return [...positions, positionIn(thread, thread.position.tip ?? [])].map((position) => {
    const scene = { thread, shapes, position, isRunning: () => false };
    const way = [...wayBack(thread, position)].map(({ checkpoint }) => historyEntry(thread, shapes, checkpoint));
    return { state: stateOf(scene), way, changes: stepChanges(scene), trace: traceOf(scene), found: findings(scene) };
  });
}

function pathsIn(value: unknown, path: string[] = []): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [[...path, key], ...pathsIn(member, [...path, key])]);
}

test("the file of format 1 opens, at its questions", async () => {
  const { state } = (await storeAndLook(read(text)!)).at(-1)!;
  expect([state.values, state.interrupts.map(({ value }) => value).sort()]).toEqual([
    { log: ["before"], n: 7 },
    ["deep", "top"],
  ]);
});

test("an error's place and stack point into the folder that it is imported to", async () => {
  const { thread } = JSON.parse(text);
  const source = { path: "C:\\work\\src\\graph.ts", line: 3 };
  thread.executions[0].error = { name: "Error", message: "no", stack: "at C:\\work\\src\\graph.ts:3", source };
  thread.folder = "C:\\work";
  const content = parse(
    JSON.stringify({ format: FORMAT, version: 1, checksum: hashOf(JSON.stringify(thread)), thread }),
  );
  const { graph, id } = await importThread(store, { ...content, id: "failed" }, folder);
  expect(new Thread(store, graph, id).execution(content.executions[0]!.id).error).toMatchObject({
    stack: expect.stringContaining(`at ${folder}`),
    source: { path: join(folder, "src", "graph.ts"), line: 3 },
  });
});

test("a newer file and one that is cut short are refused as such", () => {
  expect(() => parse(text.replace('"version":1', '"version":3'))).toThrow(
    "t.json was written by a newer version of the debugger (format 3). Update the debugger.",
  );
  expect(() => parse(text.slice(0, -100))).toThrow("t.json is damaged (it is cut short");
});

test.each([
  [1, text],
  [2, threadFileText(original)],
])("text of format %i that is changed anywhere is refused, or reads as before", (_format, whole) => {
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(40), fc.string({ unit: "binary", maxLength: 3 }), (at, lost, added) => {
      const content = read(whole.slice(0, at) + added + whole.slice(at + lost));
      expect(content ? plain(content) : original).toEqual(original);
    }),
    { ...runs, numRuns: runs.numRuns / 2 },
  );
});

test("a file of format 1 whose keys were sorted reads as before, and a changed value in it is found", () => {
  const sorted = withKeys(text, (keys) => keys.sort());
  expect(plain(parse(sorted))).toEqual(original);
  expect(() => parse(sorted.replace('\\"deep\\"', '\\"deap\\"'))).toThrow(/value \S+ was changed/);
});

test("wrong content under a right checksum is refused, or can be stored and looked at", async () => {
  const paths = pathsIn(original);
  const ids = [...original.executions.map(({ id }) => id), ...Object.keys(original.blobs)];
  const replacement = fc.oneof(
    fc.constant(undefined),
    fc.constantFrom(...ids, "__proto__"),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const outcomes = new Set<boolean>();
  await fc.assert(
    fc.asyncProperty(fc.nat(paths.length - 1), replacement, async (index, value) => {
      const thread = structuredClone(original);
      const path = paths[(index * 7919) % paths.length]!;
      const holder = path.slice(0, -1).reduce((member, key) => member[key], thread);
      if (value === undefined && Array.isArray(holder)) holder.splice(Number(path.at(-1)), 1);
      else holder[path.at(-1)!] = value;
      const content = read(threadFileText(thread));
      outcomes.add(content === undefined);
      if (content) await storeAndLook(content);
    }),
    runs,
  );
  expect(outcomes.size).toBe(2);
});

test.each(["callerId", "handles"])("tasks that go in a circle by %s are refused", (link) => {
  const thread = structuredClone(original);
  const started = (id: string, by: string) => ({ id, name: id, triggers: [], status: "done" as const, [link]: by });
  thread.executions[0]!.tasks.push(started("a", "b"), started("b", "a"));
  expect(() => parse(threadFileText(thread))).toThrow("task a has started itself");
});

test("a checkpoint that is an edit of its own step is refused", () => {
  const thread = structuredClone(original);
  thread.checkpoints[1].basis = thread.checkpoints[1].id;
  expect(() => parse(threadFileText(thread))).toThrow("edits no earlier step");
});

const pieces = (type: string, size: number, ...refs: string[]) =>
  JSON.stringify({ $lg: "pieces", type, size, height: 0, refs });
const textRefs = Object.keys(original.blobs).filter((hash) => original.blobs[hash].startsWith('"'));

test.each([
  ["a list with a wrong length", '{"$lg":"list","length":9,"height":0,"refs":[]}', "a list has a wrong length"],
  ["a list whose items are missing", '{"$lg":"list","length":1,"height":0,"refs":["x"]}', "value x is missing"],
  ["a tag whose fields are a text", '{"$lg":"message","fields":"x"}', "a value has a broken tag"],
  ["pieces of another type", pieces("list", 9, ...textRefs), "do not fit together"],
  ["pieces that are larger than they say", pieces("text", 1, ...textRefs), "larger than it says"],
  ["pieces that are missing", pieces("text", 9, "x"), "value x is missing"],
  ["nesting without end", "[".repeat(1000) + "]".repeat(1000), "is nested too deeply"],
])("%s is refused, although its hash is right", (_name, blob, cause) => {
  const file = threadFileText({ ...original, blobs: { ...original.blobs, [hashOf(blob)]: blob } });
  expect(() => parse(file)).toThrow(cause);
});

test("an export keeps no path of the machine, however it is spelled", () => {
  const windows = portableFrom(["d:\\work\\app"], "C:\\Users\\mina");
  const paths = ["D:\\work\\app\\g.py", "d:\\work\\lib\\x.py", "C:\\Users\\mina\\x.py", "d:\\other\\x.py"];
  expect(paths.map(windows.path)).toEqual(["g.py", "../lib/x.py", undefined, undefined]);
  expect(windows.text("D:\\work\\app\\g.py 'c:\\\\Users\\\\mina\\\\x' d:\\work\\apple")).toBe(
    "<project>\\g.py '~\\\\x' d:\\work\\apple",
  );
  const linux = portableFrom(["/home/mina/my app"], "/home/mina");
  expect([linux.path("/home/mina/secret/x.ts"), linux.text("file:///home/mina/my%20app/g.ts")]).toEqual([
    undefined,
    "<project>/g.ts",
  ]);
});
