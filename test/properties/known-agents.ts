/** Cases that once differed from a plain run, cut down. They run beside the first batch. */
import type { Agent, AgentCase, Call, Part, Visit } from "./agent-programs";

const LOOK: Call = { tool: "look", verdict: "approve" };

const agent = (name: string, rest: Partial<Agent>): Agent => ({
  kind: "agent",
  name,
  middleware: [],
  isDeclared: false,
  children: [],
  passesConfig: true,
  peers: [],
  rounds: [[LOOK]],
  ...rest,
});

const known = (id: string, root: Part, visit: Partial<Visit>): AgentCase => ({
  program: { id, root, provider: "openai", hasCheckpointer: true, isAsync: false },
  visit: { way: "stepIn", steps: 0, checkpoint: 0, reopens: true, wayFromThePast: "continue", ...visit },
});

const inTurn = (...agents: Agent[]): Part => ({
  kind: "workflow",
  name: "w",
  hasDeltaMessages: false,
  stages: agents.map((one) => [{ name: `n${one.name}`, does: "is", agents: [one], passesConfig: true }]),
});

export const KNOWN_AGENTS = [
  // A summary's prompt quotes a reply's `function_call: undefined`, unless a checkpointer has dropped that.
  known(
    "summary",
    inTurn(
      agent("a0", { rounds: [] }),
      agent("a1", { middleware: ["approval", "summary"], rounds: [[{ tool: "risky", verdict: "approve" }], [LOOK]] }),
    ),
    { way: "continue" },
  ),
  // Python counts a run's calls in an untracked value.
  known("runLimit", agent("a0", { middleware: ["modelRunLimit"], rounds: [[LOOK], [LOOK], [LOOK]] }), {
    checkpoint: 6,
  }),
  // JavaScript keeps the structured answer in one.
  known("answer", agent("a0", { middleware: ["todos"], structured: "tool", rounds: [] }), { checkpoint: 2 }),
];
