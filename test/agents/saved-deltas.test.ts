/** Threads whose values are kept as deltas, in the official savers' databases. */
import { beforeAll, describe, expect, test } from "vitest";
import { debug, LANGUAGES } from "../support/languages";
import { startApplication } from "../threads/application";
import { startPostgres } from "../threads/postgres";

let postgres: string;
beforeAll(async () => void (postgres = await startPostgres()));

describe.each(LANGUAGES)("delta channels in $name", (language) => {
  // JavaScript's `SqliteSaver` keeps no task paths, so there the order of a step's writes is by chance.
  test.each(language.extension === "py" ? ["SQLite", "PostgreSQL"] : ["PostgreSQL"])(
    "a called subgraph's are rebuilt and edited, and parallel writes keep their order, in %s",
    async (kind) => {
      const { call, database } = await startApplication(language, kind === "SQLite" ? undefined : postgres);
      const thread = { graph: "deltaTeam", threadId: language.name };
      await call({ ...thread, input: { notes: ["start"], scratch: "untracked" } });
      const source =
        kind === "SQLite" ? { importFrom: database } : { importFrom: "graph", env: { APP_DATABASE: database } };
      const client = await debug(language, "application/graphs:deltaTeam", undefined, {
        ...source,
        threadId: thread.threadId,
      });
      const seen = [];
      for (const { id } of await client.history()) seen.push(String((await client.values(id)).notes ?? ""));
      expect(seen).toEqual(["", "start", "", "inner", "inner,one", "inner,one,two", "inner,one,two,three"]);

      await client.go("langgraph/edit", { values: { notes: ["edited"] } });
      await client.go("langgraph/applyToSource", {});
      const ended = ["start", "a", "edited,yes after 1,last", "z", "x", "y"];
      expect((await call({ ...thread, resume: "yes" })).values.notes).toEqual(ended);
      expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
      expect([(await client.values()).notes, client.output("console")]).toEqual([
        ended,
        expect.not.stringMatching(/Not read|graph lacks/),
      ]);
    },
  );
});
