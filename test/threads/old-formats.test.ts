/** Databases that old releases of LangGraph wrote with their official savers: see fixtures/old-savers/make.mjs. */
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { resume } from "../fixtures/old-savers/graphs.mjs";
import { scratchFolder, type Client } from "../support/dap";
import { TYPESCRIPT } from "../support/language";
import { debug, FIXTURES } from "../support/languages";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

type Outcomes = Record<string, { log: string[] }>;

const FOLDER = join(FIXTURES, "old-savers");

/** Each thread's id gets the release's name in front, so that one session can import them all. */
function databaseOf(release: string, prefix = release): { source: string; ways: string[] } {
  const source = join(scratchFolder(), "checkpoints.sqlite");
  writeFileSync(source, gunzipSync(readFileSync(join(FOLDER, `${release}.sqlite.gz`))));
  const database = new Sqlite(source);
  const ways = database.prepare<[], string>("SELECT DISTINCT thread_id FROM checkpoints").pluck().all();
  for (const table of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all())
    database.prepare(`UPDATE ${table} SET thread_id = ? || thread_id`).run(`${prefix}/`);
  database.close();
  return { source, ways };
}

async function plainlyInPython(file: string): Promise<Outcomes> {
  const { stdout } = await promisify(execFile)(PYTHON_EXECUTABLE, [...WARM, join(FOLDER, "graphs.py"), "resume", file]);
  return JSON.parse(stdout);
}

async function plainlyInJavaScript(file: string): Promise<Outcomes> {
  const saver = SqliteSaver.fromConnString(file);
  const outcomes: Outcomes = {};
  for (const id of saver.db.prepare<[], string>("SELECT DISTINCT thread_id FROM checkpoints").pluck().all())
    outcomes[id] = await resume(saver, id);
  saver.db.close();
  return outcomes;
}

async function goOn(client: Client, way: string) {
  const before = client.printed().length;
  const answers = Object.fromEntries((await client.state()).interrupts.map(({ id }) => [id, "B"]));
  const stop = way.startsWith("ask")
    ? await client.go("langgraph/resumeAll", { answers })
    : await client.go("continue");
  expect(stop).toBe("end");
  const ran = client.printed().slice(before).sort();
  return { log: (await client.values()).log, messages: await client.contents(), ran };
}

/** Not in this process, where the search for a called subgraph would find those of other tests too. */
const JAVASCRIPT = { ...TYPESCRIPT, extension: "mjs" };

test("a called subgraph that cannot be told from another starts again, and that is said", async () => {
  const client = await debug(JAVASCRIPT, "old-savers/twins:graph");
  const { source } = databaseOf("javascript-0.2-early", "twins");
  await client.go("langgraph/importThread", { source, threadId: "twins/called" });
  expect(client.output("console")).toContain("a subgraph that called calls, which was not found and so starts again");
  expect(await goOn(client, "called")).toMatchObject({ log: ["begin", "plan", "act"], ran: ["act", "plan"] });
});

describe.each([
  { name: "python", language: PYTHON, published: "publish 2024 True ai", plainly: plainlyInPython },
  {
    name: "javascript",
    language: JAVASCRIPT,
    published: "publish ai",
    plainly: plainlyInJavaScript,
  },
])("a database of an old $name release", ({ name, language, published, plainly }) => {
  const releases = readdirSync(FOLDER).flatMap(
    (file) => new RegExp(`^(${name}.*)\\.sqlite\\.gz$`).exec(file)?.[1] ?? [],
  );

  /** The first savers kept no subgraph's checkpoints, and gave a `Send`'s task no id that can be told today. */
  function outcomeOf(release: string, way: string) {
    const isFirst = ["python-0.1", "python-0.2-json", "javascript-0.0"].includes(release);
    const inner = isFirst ? ["act", "plan"] : ["act"];
    const [log, ran] = {
      draft: [["draft", published], [published]],
      sends: [["one", "two"], isFirst ? ["one", "two"] : ["two"]],
      join: [
        ["left", "right", "slow", "joined"],
        ["joined", "slow"],
      ],
      nested: [["begin", "plan", "act"], inner],
      called: [["plan", "act"], inner],
      ask: [["A B"], []],
      asks: [["approve B", "confirm B", "begin", "sign B"], []],
      askWithMemory: [["begin", "sign B"], []],
    }[way]!;
    return { log: ["begin", ...log!], messages: way === "draft" ? ["hello", "a draft"] : ["hello"], ran };
  }

  test("goes on from a gate, Sends, a join, subgraphs and a second question, and takes a new turn and an edit", async () => {
    const client = await debug<Client>(language, "old-savers/graphs:graph");
    for (const release of releases) {
      const { source, ways } = databaseOf(release);
      for (const way of ways) {
        const threadId = `${release}/${way}`;
        await client.go("langgraph/importThread", { source, threadId });
        expect
          .soft(
            (await client.history()).slice(0, 3).map(({ next }) => next.length > 0),
            threadId,
          )
          .toEqual([true, true, true]);
        if (way === "ask")
          expect.soft((await client.state()).interrupts, threadId).toMatchObject([{ value: "second?" }]);
        if (way === "askWithMemory")
          expect.soft((await client.state()).interrupts, threadId).toMatchObject([{ value: "sign" }]);
        expect.soft(await goOn(client, way), threadId).toEqual(outcomeOf(release, way));
      }
      await client.go("langgraph/send", { input: { way: "called" }, stopOnEntry: false });
      expect((await client.values()).log, release).toEqual(expect.arrayContaining(["begin", "act"]));
    }
    expect([releases.length > 3, client.output("console")]).toEqual([true, expect.not.stringContaining("Not read")]);

    // Each turn leaves the subgraph at its question, and it remembers the inputs of all three: of 1, 2 and 3 entries.
    const left = databaseOf(name === "python" ? "python-0.4" : "javascript-0.3", "left");
    await client.go("langgraph/importThread", { source: left.source, threadId: "left/askWithMemory" });
    for (const entries of [3, 6]) {
      await client.go("langgraph/send", { input: { way: "askWithMemory" }, stopOnEntry: false });
      expect((await client.values()).log).toHaveLength(entries);
    }

    // An edit is written in today's format.
    const release = name === "python" ? "python-0.2" : "javascript-0.2";
    const { source, ways } = databaseOf(release, "edit");
    for (const way of ways) {
      await client.go("langgraph/importThread", { source, threadId: `edit/${way}` });
      await client.go("langgraph/edit", { values: { log: [...((await client.values()).log as string[]), "edited"] } });
      await client.go("langgraph/applyToSource", {});
    }
    const outcomes = await plainly(source);
    for (const way of ways) {
      const { log, ...rest } = outcomes[`edit/${way}`]!;
      expect(log, way).toContain("edited");
      expect({ ...rest, log: log.filter((entry) => entry !== "edited") }, way).toEqual(outcomeOf(release, way));
    }

    const first = databaseOf(releases[0]!, "first");
    await client.go("langgraph/importThread", { source: first.source, threadId: "first/draft" });
    await client.go("langgraph/edit", { values: { way: "edited" } });
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(
      "the tables of LangGraph's first SQLite saver",
    );
  });
});
