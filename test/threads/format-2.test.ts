/**
 * A store and thread files of format 2, which every later version must open: never write the fixtures again. The thread
 * "branched" has two turns, branches, edits, an undo, a forced route, changed settings, a failed step, model and tool
 * calls and long-term items. "recorded" is an application's call, and "imported" a copy from its checkpointer. Each waits
 * at a question in a subgraph. "killed" is in the middle of a step of 30 tasks, and so has amendments. outlines.json has what they showed when they were written.
 */
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inStore } from "../../src/store/store";
import { importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder, type Client } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, FIXTURES } from "../support/languages";
import { PYTHON } from "../support/python";
import { outlineOf } from "../support/thread-outline";

const cwd = join(FIXTURES, "format-2");
const outlines: Record<string, string[]> = JSON.parse(readFileSync(join(cwd, "outlines.json"), "utf8"));

async function finish(client: Client): Promise<unknown> {
  expect(await client.go("langgraph/resume", { value: "ok" })).toBe("interrupt");
  expect(await client.go("continue")).toBe("end");
  return (await client.values()).note;
}

describe.each([{ ...IN_PROCESS, extension: "mjs" }, PYTHON])("format 2 in $name", (language) => {
  const { extension } = language;

  test("the store's threads open whole, and go on", async () => {
    const storage = scratchFolder();
    copyFileSync(join(cwd, "store.sqlite"), join(storage, "store.sqlite"));
    const client = await debug<Client>(language, "desk:desk", undefined, { cwd, storage, threadId: "branched" });
    const notes = [];
    for (const threadId of ["killed", "imported", "recorded", "branched"]) {
      await client.go("langgraph/openThread", { threadId });
      expect(await outlineOf(client), threadId).toEqual(outlines[`${extension}/${threadId}`]);
    }
    for (const threadId of ["imported", "recorded", "branched"]) {
      await client.go("langgraph/openThread", { threadId });
      notes.push(await finish(client));
    }
    expect(notes).toEqual([
      expect.stringMatching(/^copied, ok, \w+, 1970/),
      expect.stringMatching(/^called, ok, van, 1970/),
      "inside, ok, air, 1970, seen",
    ]);
    await client.go("langgraph/openThread", { threadId: "killed" });
    expect((await client.state()).next).toEqual(["pack"]);
    expect([await client.go("continue"), (await client.values()).packed]).toEqual([
      "interrupt",
      Array.from({ length: 30 }, (_, box) => `bulk, yes ${box}`),
    ]);
  });

  test("the thread file opens whole, and goes on", async () => {
    const storage = scratchFolder();
    const content = readThreadFile(join(cwd, `${extension}.langgraph-thread.json`));
    const { id: threadId, name } = await inStore(storage, (store) => importThread(store, content, cwd));
    content.blobs.close();
    const client = await debug<Client>(language, "desk:desk", undefined, { cwd, storage, threadId });
    // The long-term store is no part of a thread.
    const withoutItems = (lines: string[]) => lines.map((line) => line.replace(/ store=\S+/, ""));
    expect([name, withoutItems(await outlineOf(client))]).toEqual([
      "주문 7",
      withoutItems(outlines[`${extension}/branched`]!),
    ]);
    expect(await finish(client)).toMatch(/^inside, ok, air, 1970/);
  });
});
