/** `checkpointer.path` in langgraph.json, for a graph that is compiled without a checkpointer. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { FIXTURES, LANGUAGES } from "../support/languages";
import { startApplication } from "./application";

const says = (content: string) => ({ messages: [{ role: "user", content }] });

const SAVERS: Record<string, string> = {
  py: `import os
from contextlib import asynccontextmanager
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

@asynccontextmanager
async def create():
    print("connecting")
    async with AsyncSqliteSaver.from_conn_string(os.environ["THREADS"]) as saver:
        yield saver
`,
  ts: `import { saverAt } from ${JSON.stringify(join(FIXTURES, "application/graphs"))};
export const create = async (): Promise<unknown> => (console.log("connecting"), saverAt(process.env.THREADS!));
`,
};

test.each(LANGUAGES)('is what "graph" reads and writes in $name, and is opened only for that', async (language) => {
  const { call, database } = await startApplication(language);
  await call({ graph: "chat", threadId: "t", input: says("hello") });
  const { extension } = language;
  const cwd = scratchFolder();
  writeFileSync(join(cwd, `saver.${extension}`), SAVERS[extension]!);
  const list = (path: string) => {
    const graphs = { chat: `${join(FIXTURES, "application/graphs")}.${extension}:chat` };
    writeFileSync(join(cwd, "langgraph.json"), JSON.stringify({ graphs, checkpointer: { path } }));
  };
  list(`./saver.${extension}:create`);
  const client = language.start();
  await client.launch({
    ...language.launch,
    graph: "chat",
    cwd,
    env: { THREADS: database },
    input: says("local"),
    stopOnEntry: false,
  });
  expect(client.printed()).toEqual([]);

  expect((await client.request("langgraph/sourceThreads", { source: "graph" })).threads).toMatchObject([{ id: "t" }]);
  await client.go("langgraph/importThread", { source: "graph", threadId: "t" });
  await client.go("langgraph/removeMessages", { ids: [(await client.messages())[1]!.id] });
  await client.go("langgraph/applyToSource", {});
  const { values } = await call({ graph: "chat", threadId: "t", input: says("again") });
  expect(values.messages).toEqual(["hello", "again", "saw 2"]);

  list(`./saver.${extension}:missing`);
  await client.go("langgraph/reload");
  await expect(client.request("langgraph/sourceThreads", { source: "graph" })).rejects.toThrow(
    `"checkpointer.path" in langgraph.json is "./saver.${extension}:missing", which failed`,
  );
});
