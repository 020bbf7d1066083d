/** Cases that once differed from a plain run, cut down. They run beside the first batch. */
import type { Agent, AgentCase, Call, Part, Visit, WorkflowNode } from "./agent-programs";

const LOOK: Call = { tool: "look", verdict: "approve" };
const RISKY: Call = { tool: "risky", verdict: "approve" };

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

const workflow = (...stages: WorkflowNode[][]): Part => ({
  kind: "workflow",
  name: "w",
  hasDeltaMessages: false,
  stages,
});

const node = (name: string, does: WorkflowNode["does"], ...agents: Agent[]): WorkflowNode => ({
  name,
  does,
  agents,
  passesConfig: true,
});

const asking = (name: string): Agent => agent(name, { middleware: ["approval"], rounds: [[RISKY], [LOOK]] });

export const KNOWN_AGENTS = [
  // After an interrupt, Python runs a finished error handler again, and gives it the error as text.
  known("handler", workflow([node("n0", "calls", asking("a0")), { ...node("n1", "fails"), recovers: "notes" }]), {
    checkpoint: -4,
  }),
  // It also forgets a run's counts there.
  known(
    "forgottenCount",
    agent("a0", {
      middleware: ["toolRunLimit"],
      children: [workflow([node("n0", "calls", asking("a1"), agent("a2", { rounds: [] }))])],
      rounds: [[{ tool: "delegate", to: "w", verdict: "approve" }], [LOOK], [LOOK]],
    }),
    { checkpoint: -12 },
  ),
  // A summary's prompt quotes a reply's `function_call: undefined`, unless a checkpointer has dropped that.
  known(
    "summary",
    workflow(
      [node("n0", "is", agent("a0", { rounds: [] }))],
      [node("n1", "is", { ...asking("a1"), middleware: ["approval", "summary"] })],
    ),
    { way: "continue" },
  ),
  // JavaScript's deep agent names its history's file by the start of a fresh UUID, and puts that into the prompt.
  known("history", agent("a0", { kind: "deep", middleware: ["summary"], rounds: [[LOOK], [LOOK], [LOOK]] }), {
    way: "continue",
    reopens: false,
  }),
  // Its `task` tool returns a sub-agent's private keys too, which is no mistake of the user's.
  known(
    "privateKey",
    agent("a0", {
      kind: "deep",
      children: [agent("a1", { rounds: [[{ tool: "note", verdict: "approve" }]] })],
      rounds: [[{ tool: "delegate", to: "a1", verdict: "approve" }]],
    }),
    { way: "continue", reopens: false },
  ),
  // Python counts a run's calls in an untracked value.
  known("runLimit", agent("a0", { middleware: ["modelRunLimit"], rounds: [[LOOK], [LOOK], [LOOK]] }), {
    checkpoint: 6,
  }),
  // JavaScript keeps the structured answer in one.
  known("answer", agent("a0", { middleware: ["todos"], structured: "tool", rounds: [] }), { checkpoint: 2 }),
];
