/** Edits of a conversation keep the pending nodes, leave history as it was, and never part a call from its results. */
import fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject } from "../../src/protocol/values";
import type { Message, State } from "../../src/protocol/client/views";
import { scratchFolder, type Client } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";
import { countOf, SEED } from "../properties/settings";

/** A plain message, or the ids of one message's tool calls. Both repeat on purpose. */
const turns = fc.array(
  fc.oneof(
    fc.record({ role: fc.constantFrom("user", "assistant", "system"), content: fc.constantFrom("yes", "no") }),
    fc.array(fc.constantFrom("0", "1", "a"), { minLength: 1, maxLength: 3 }),
  ),
  { minLength: 1, maxLength: 12, size: "max" },
);

const KINDS = ["remove", "remove", "trim", "clear", "repair", "rewrite", "append", "undo", "rewind", "next"] as const;
const moves = fc.array(fc.record({ kind: fc.constantFrom(...KINDS), choice: fc.nat(999) }), { minLength: 3 });
type Move = { kind: (typeof KINDS)[number]; choice: number };

function scriptOf(turn: JsonObject | string[], index: number): JsonObject[] {
  if (!Array.isArray(turn)) return [{ ...turn }];
  const tool_calls = turn.map((id) => ({ id, type: "function", function: { name: "look", arguments: "{}" } }));
  const results = turn.toReversed().map((id) => ({ role: "tool", tool_call_id: id, content: `result ${index}` }));
  return [{ role: "assistant", content: `call ${index}`, tool_calls }, ...results];
}

/** Each message with the results that follow it, which is how a provider reads them. */
function groupsOf(messages: Message[]): Message[][] {
  const groups: Message[][] = [];
  for (const message of messages) {
    if (message.type === "tool" && groups.length > 0) groups.at(-1)!.push(message);
    else groups.push([message]);
  }
  return groups;
}

function expectPaired(messages: Message[]): void {
  for (const [first, ...results] of groupsOf(messages)) {
    const calls = (first!.tool_calls ?? []) as { id: string }[];
    expect(first!.type).not.toBe("tool");
    expect(results.map(({ tool_call_id }) => tool_call_id).sort()).toEqual(calls.map(({ id }) => id).sort());
  }
}

const listIn = ({ values }: State, key: string) => ((values as JsonObject)[key] ?? []) as Message[];
const contentsOf = (messages: Message[]) => messages.map(({ content }) => content);
const pendingIn = ({ next, tasks }: State) => ({ next, inputs: tasks.map(({ input }) => input) });
const pastOf = ({ values, next }: State) => ({ values, next });

const isHuman = ({ type }: Message) => type === "human";
const hasCalls = ({ tool_calls }: Message) => [tool_calls ?? []].flat().length > 0;
const beforeHuman = (messages: Message[]) => messages.filter((_, index) => !messages.slice(0, index + 1).some(isHuman));

/** Makes an edit, and returns the messages that should then be there. */
async function edit(client: Client, key: string, before: Message[], { kind, choice }: Move): Promise<Message[]> {
  const at = choice % before.length;
  const without = (going: Message[]) =>
    groupsOf(before).flatMap((group) => (group.some((message) => going.includes(message)) ? [] : group));
  switch (kind) {
    case "remove": {
      const going = [before[at]!, before[(choice >> 4) % before.length]!];
      await client.go("langgraph/removeMessages", { key, ids: going.map(({ id }) => id) });
      return without(going);
    }
    case "trim": {
      await client.go("langgraph/trimMessages", { key, keep: at });
      const others = before.filter((_, index) => before.slice(0, index + 1).some(({ type }) => type !== "system"));
      const going = others.slice(0, Math.max(0, others.length - at));
      if (!going.some(isHuman)) return without(going);
      const head = beforeHuman(without(going).filter((message) => others.includes(message)));
      const refused = head.slice(0, head.findLastIndex(hasCalls) + 1);
      return without([...going, ...(refused.length > 0 && without(going).some(isHuman) ? head : refused)]);
    }
    case "clear":
      await client.go("langgraph/clearMessages", { key });
      return [];
    case "rewrite":
      await client.go("langgraph/setValue", { path: [key, at, "content"], value: "rewritten" });
      return before.with(at, { ...before[at]!, content: "rewritten" });
    case "append": {
      const after = [...before, { type: "human", content: "added" } as Message];
      await client.go("langgraph/edit", { values: { [key]: after } });
      return after;
    }
    default:
      if (!beforeHuman(before).some(hasCalls)) await client.go("langgraph/repairMessages", { key });
      return before;
  }
}

/** By checkpoint: the conversations that one undo after another must bring back, the nearest last. */
const undoable = new Map<string, Message[][]>();

async function make(client: Client, key: string, move: Move): Promise<void> {
  const before = await client.state();
  const history = await client.history();
  if (move.kind === "next") return void (await client.go("next"));
  if (move.kind === "rewind") {
    const written = history.filter(({ step }) => step > 0);
    return void (await client.go("langgraph/rewind", { checkpointId: written[move.choice % written.length]!.id }));
  }
  const earlier = undoable.get(before.checkpointId!) ?? [];
  let expected = listIn(before, key);
  if (move.kind === "undo" && earlier.length === 0) {
    await expect(client.request("langgraph/undo", {})).rejects.toThrow("not at an edit");
  } else if (move.kind === "undo") {
    await client.go("langgraph/undo", {});
    expected = earlier.at(-1)!;
  } else if (expected.length > 0) expected = await edit(client, key, expected, move);

  const after = await client.state();
  if (after.checkpointId !== before.checkpointId) {
    undoable.set(after.checkpointId!, move.kind === "undo" ? earlier.slice(0, -1) : [...earlier, listIn(before, key)]);
  }
  expect(contentsOf(listIn(after, key))).toEqual(contentsOf(expected));
  expectPaired(listIn(after, key));
  expect(pendingIn(after)).toEqual(pendingIn(before));
  expect({ ...(after.values as object), [key]: [] }).toEqual({ ...(before.values as object), [key]: [] });
}

test.for(RUNNERS)(`random edits in $name, seed ${SEED}`, { timeout: 120_000 + countOf(0) * 5000 }, async (language) => {
  const storage = scratchFolder();
  const client = await debug(language, "conversations:graph", undefined, { storage });
  const shown = new Map<string, { threadId: string; past: object }>();
  const keys = fc.constantFrom("withIds", "withoutIds", "plain", "delta");

  const property = fc.asyncProperty(keys, turns, moves, async (key, turns, moves) => {
    await client.newThread({ key, script: turns.flatMap(scriptOf) });
    await client.go("next");
    for (const move of moves) {
      const state = await client.state();
      const known = shown.get(state.checkpointId!) ?? { threadId: state.threadId, past: pastOf(state) };
      expect(pastOf(state)).toEqual(known.past);
      shown.set(state.checkpointId!, known);
      await make(client, key, move);
    }
    // The graph goes on through all that was pending, and sees what the user saw.
    const last = await client.state();
    expect(await client.go("continue")).toBe("end");
    const added = last.next.includes("left") ? ["more"] : [];
    const { seen = [...contentsOf(listIn(last, key)), ...added] } = last.values as JsonObject;
    expect((await client.values()).seen).toEqual(seen);
    // A removal may well take the first human message.
    const { findings } = await client.request("langgraph/findings");
    expect(findings.filter(({ message }) => !message.includes("before any human message"))).toEqual([]);
  });
  await fc.assert(property, { seed: SEED, numRuns: countOf(8), includeErrorInReport: true });

  await client.close();
  const reopened = await debug(language, "conversations:graph", undefined, { storage });
  for (const [checkpointId, { threadId, past }] of shown) {
    expect(pastOf(await reopened.request("langgraph/state", { threadId, checkpointId }))).toEqual(past);
  }
});
