/** A replay finds each kind of change in a random agent, at the step where it first has an effect. */
import { describe, expect, onTestFinished, test } from "vitest";
import type { Call } from "../../src/protocol/client/calls";
import type { DifferenceKind } from "../../src/protocol/client/replay";
import { scratchFolder, type Client } from "../support/dap";
import { startModelServer } from "../support/model-server";
import { partsOf, type Program } from "./agent-programs";
import { responderFor } from "./agent-replies";
import { AGENT_LANGUAGES, INPUT } from "./agent-subjects";
import { answerTo } from "./agent-trial";
import { drawCase } from "./random-agents";
import { countOf, ONLY_CASES, SEED } from "./settings";

const MOST_QUESTIONS = 20;

const isAsked = ({ kind, name }: Call) => kind === "model" && name.endsWith("-first");
const isReply = ({ kind, name, error }: Call) => kind === "model" && !name.endsWith("-summary") && !error;

/** Each with the first call that it bears on. */
const MUTATIONS: [Program["mutation"], DifferenceKind, (call: Call) => boolean][] = [
  ["prompt", "model-call", isAsked],
  ["schema", "model-call", isAsked],
  ["argument", "tool-call", ({ kind }) => kind === "tool"],
  ["value", "state", isReply],
  ["route", "route", isReply],
  ["error", "error", isAsked],
];

/** The mutations do not reach a supervisor, or a reply that a provider's client has parsed. */
function isMutable({ root }: Program): boolean {
  const parts = partsOf(root);
  return (
    parts.some((part) => "rounds" in part) &&
    !parts.some((part) => part.kind === "supervisor" || ("rounds" in part && part.structured === "provider"))
  );
}

async function callsByStep(client: Client): Promise<[step: number, calls: Call[]][]> {
  const steps = (await client.history()).filter(({ graphPath, nodes }) => !graphPath && nodes.length > 0);
  const callsAt = async (checkpointId: string) => (await client.request("langgraph/calls", { checkpointId })).calls;
  return Promise.all(steps.map(async ({ id, step }) => [step, await callsAt(id)] as [number, Call[]]));
}

describe.each(AGENT_LANGUAGES)("$name", (language) => {
  const drawn = (ONLY_CASES ?? [...Array(4 * countOf(2)).keys()]).map((serial) => drawCase(SEED, serial).program);

  test.for(drawn.filter(isMutable).slice(0, countOf(1)))(`seed ${SEED}, program $id`, async (program) => {
    const server = await startModelServer(responderFor([program]));
    onTestFinished(() => server.close());
    const [subject, storage] = [await language.subject(program, server.origin), scratchFolder()];
    const client = subject.start();
    onTestFinished(() => client.close());
    let { reason } = await client.launch({ ...subject.attributes, storage, input: INPUT, stopOnEntry: false });
    for (let asked = 0; reason === "interrupt" && asked < MOST_QUESTIONS; asked++) {
      const answers = (await client.state()).interrupts.map(({ id, value }) => [id, answerTo(value)]);
      reason = await client.go("langgraph/resumeAll", { answers: Object.fromEntries(answers) });
    }
    const [steps, requests] = [await callsByStep(client), server.requests.length];

    async function replayed(mutation: Program["mutation"]) {
      const mutant = await language.subject({ ...program, mutation }, server.origin);
      const other = mutant.start();
      const launch = { ...mutant.attributes, storage } as never;
      const { threads } = await other.request("langgraph/replay", { launch }).finally(() => other.close());
      return threads[0]!;
    }
    expect(await replayed(undefined)).toMatchObject({ outcome: "same" });
    for (const [mutation, kind, bearsOn] of MUTATIONS) {
      // A step that has not ended has no row.
      const [step] = steps.find(([, calls]) => calls.some(bearsOn)) ?? [];
      if (step !== undefined)
        expect.soft((await replayed(mutation)).difference, mutation).toMatchObject({ turn: 1, step, kind });
    }
    expect(server.requests).toHaveLength(requests);
  });
});
