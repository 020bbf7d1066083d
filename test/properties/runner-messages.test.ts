/** Whatever a runner sends, the adapter stops, answers, and can run the next turn. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hashOf } from "../../src/values/blobs";
import { scratchFolder, startDebugger } from "../support/dap";
import { FIXTURES } from "../support/languages";
import { countOf, SEED } from "./settings";

type Damage = (sound: unknown) => unknown;

const shape = {
  nodes: ["__start__", "a", "__end__"].map((name) => ({ name })),
  edges: [{ source: "__start__", target: "a", conditional: false }],
  stateKeys: ["log"],
};
const description = { exportName: "line", shape, hasCheckpointer: false, hasStore: false, files: [], warnings: [] };

/** One step of a run. `damage` gets the values before they are hashed, so the hashes do not give it away. */
function messagesOf(damage: Damage = (sound) => sound): unknown[] {
  const itemText = JSON.stringify(damage({ $lg: "message", fields: { type: "ai", content: "hi", tool_calls: [{}] } }));
  const item = hashOf(itemText ?? "");
  const listText = JSON.stringify(damage({ $lg: "list", length: 1, height: 0, refs: [item] }));
  const list = hashOf(listText ?? "");
  const place = { threadId: "1", namespace: "" };
  const saved = (id: string, step: number, channel_values: object) => ({
    kind: "checkpoint",
    ...place,
    checkpoint: { v: 4, id, ts: "", channel_values, channel_versions: { log: 1 }, versions_seen: {} },
    metadata: { source: step ? "loop" : "input", step },
  });
  const report = (blobs: object, ...events: object[]) => ({
    method: "report",
    params: { runId: "$RUN", blobs, events },
  });
  const gate = (checkpointId: string, rest: object) => ({ namespace: "", checkpointId, spent: 0, ...rest });
  const passing = ({ method, params }: ReturnType<typeof report>, gate: object) => ({
    method,
    params: { ...params, gate },
  });
  const holding = (gate: object) => ({ id: "$ID", method: "gate", params: { runId: "$RUN", gate } });
  return [
    report({}, { kind: "loop", namespace: "", shape }, saved("first", 0, {})),
    holding(gate("first", { tasks: [{ id: "task", name: "a", triggers: ["branch:to:a"] }] })),
    report(
      { [item]: itemText, [list]: listText },
      { kind: "call", taskId: "task", callKind: "model", name: "m", input: list, output: item, durationMs: 1 },
      { kind: "writes", ...place, checkpointId: "first", taskId: "task", writes: [["log", list]] },
      { kind: "taskFinished", taskId: "task", status: "done", durationMs: 1, attempts: 1 },
      saved("second", 1, { log: list }),
    ),
    passing(report({}), gate("second", { tasks: [], halt: "end" })),
    { id: "$REQUEST", result: {} },
  ].map((message) => ({ jsonrpc: "2.0", ...message }));
}

function pathsIn(value: unknown): string[][] {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [[], ...members.flatMap(([key, member]) => pathsIn(member).map((path) => [key, ...path]))];
}

function replaced(value: unknown, [key, ...below]: string[], junk: unknown): unknown {
  if (key === undefined) return junk;
  const copy = structuredClone(value) as Record<string, unknown>;
  return Object.assign(copy, { [key]: replaced(copy[key], below, junk) });
}

const junk = fc.oneof(
  fc.constantFrom<unknown>(undefined, null, "", "first", "second", "task", "__proto__", "list", "a:1", -1, 1e9, [], {}),
  fc.jsonValue({ maxDepth: 2 }),
);
const place = fc.nat(9999);
const damages = fc.tuple(place, junk).map(([at, junk]): Damage => (sound) => {
  const paths = pathsIn(sound);
  return replaced(sound, paths[at % paths.length]!, junk);
});

const framesOf = (messages: unknown[]): { text: string; header?: string }[] =>
  messages.map((message) => ({ text: JSON.stringify(message) ?? "" }));
const SOUND = framesOf(messagesOf());

/** Each of these once hung the adapter: a checkpoint that comes twice, and a question that was never sent. */
const KNOWN: [typeof SOUND][] = [
  [SOUND.toSpliced(4, 0, SOUND[2]!, SOUND[3]!)],
  [
    SOUND.toSpliced(2, 2, {
      text: SOUND[2]!.text.replace(/\["log","/, '["__interrupt__","lost').replace('"done"', '"interrupted"'),
    }),
  ],
];

const scripts = fc.oneof(
  damages.map((damage) => framesOf(messagesOf(damage))),
  damages.map((damage) => framesOf([...[damage(messagesOf().slice(0, -1))].flat(), messagesOf().at(-1)])),
  fc.array(fc.constantFrom(...SOUND), { maxLength: 8 }).map((frames) => [...frames, SOUND.at(-1)!]),
  fc.tuple(fc.nat(4), fc.string({ unit: "binary" })).map(([at, text]) => SOUND.with(at, { text })),
  fc
    .tuple(fc.nat(4), fc.constantFrom("", "nonsense", ...["x", -5, 3, 1e12].map((size) => `Content-Length: ${size}`)))
    .map(([at, header]) => SOUND.with(at, { ...SOUND[at]!, header })),
);

test(`damaged runner messages, seed ${SEED}`, { timeout: 120_000 + countOf(0) * 5000 }, async () => {
  const folder = scratchFolder();
  const SCRIPT_FILE = join(folder, "script.json");
  const client = startDebugger();
  async function play(frames: typeof SOUND): Promise<string> {
    // An answer that has not come whole is no different from a slow node, until the process ends.
    const exits = frames.at(-1) !== SOUND.at(-1) && frames.at(-1)!.text !== SOUND.at(-1)!.text;
    const isCut = frames.some(({ header }) => header !== undefined);
    writeFileSync(SCRIPT_FILE, JSON.stringify({ description, frames, exits: exits || isCut }));
    return client.newThread({}, false);
  }
  writeFileSync(SCRIPT_FILE, JSON.stringify({ description }));
  await client.launch({
    graph: "flows.ts:line",
    cwd: FIXTURES,
    storage: join(folder, "store"),
    runtimeArgs: [join(FIXTURES, "fake-runner.mjs")],
    env: { SCRIPT_FILE },
  });

  const property = fc.asyncProperty(scripts, async (frames) => {
    await play(frames);
    const views = ["state", "overview", "history", "trace", "changes", "calls", "usage", "findings", "messages"];
    const answers = [client.frames(), ...views.map((view) => client.request(`langgraph/${view}`, {}))];
    const refusals = await Promise.all(
      answers.map((answer) =>
        answer.then(
          () => [],
          ({ code, message }) => [`${code}: ${message}`],
        ),
      ),
    );
    // A state may lack messages. Any other failure means that something damaged was stored.
    expect(refusals.flat().filter((refusal) => !refusal.startsWith("no-conversation"))).toEqual([]);
    expect(await play(SOUND)).toBe("end");
    expect((await client.values()).log).toMatchObject([{ type: "ai", content: "hi" }]);
  });
  await fc.assert(property, {
    seed: SEED,
    numRuns: countOf(20),
    timeout: 60_000,
    examples: KNOWN,
    endOnFailure: true,
    includeErrorInReport: true,
  });
});
