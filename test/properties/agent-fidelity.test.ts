/** A debugged agent ends as a plain one does, after the same node calls, tool calls and requests. Its thread replays as the same. */
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server";
import { responderFor } from "./agent-replies";
import { AGENT_LANGUAGES } from "./agent-subjects";
import { AgentTrial } from "./agent-trial";
import { KNOWN_AGENTS } from "./known-agents";
import { drawCase } from "./random-agents";
import { countOf, ONLY_CASES, PATIENCE_MS, SEED } from "./settings";

const COUNT = countOf(2);
const BATCH_SIZE = 20;

describe.each(AGENT_LANGUAGES)("$name", (language) => {
  const serials = ONLY_CASES ?? [...Array(COUNT).keys()];
  const batches = Array.from({ length: Math.ceil(serials.length / BATCH_SIZE) }, (_, at) =>
    serials.slice(at * BATCH_SIZE, (at + 1) * BATCH_SIZE),
  );

  test.for(batches)(`seed ${SEED}, from case %i`, { timeout: 900_000 }, async (batch) => {
    const cases = [...batch.map((serial) => drawCase(SEED, serial)), ...(batch[0] === 0 ? KNOWN_AGENTS : [])];
    const programs = cases.map(({ program }) => program);
    const server = await startModelServer(responderFor(programs));
    onTestFinished(() => server.close());
    const plainRuns = await language.runPlainly(programs, server.origin);
    const plainRequests = server.requests.splice(0);

    for (const [at, { program, visit }] of cases.entries()) {
      if (plainRuns[at]!.isEndless) {
        console.log(`Case ${batch[at]} is left out, since its plain run asks for ever.`);
        continue;
      }
      const isOwn = ({ model }: { model: string }) => model.startsWith(`${program.id}-`);
      const plain = { ...plainRuns[at]!, requests: plainRequests.filter(isOwn) };
      const subject = await language.subject(program, server.origin);
      const trial = new AgentTrial(subject, () => server.requests.filter(isOwn), plain, visit);
      const hang = delay(PATIENCE_MS, "It hangs.", { ref: false });
      const failure = await Promise.race([trial.run().catch(String), hang]).finally(() => trial.close());
      const story = [`case ${batch[at] ?? program.id}`, JSON.stringify({ program, visit }), ...trial.transcript].join(
        "\n",
      );
      expect.soft({ failure, differences: trial.differences }, story).toEqual({ differences: [] });
    }
    expect(plainRuns.filter(({ error, isEndless }) => !error && !isEndless).length).toBeGreaterThanOrEqual(
      Math.floor(batch.length / 3),
    );
  });
});
