/** Describes a program of prebuilt agents, which fixtures/random-agents builds in each language. */

export type Provider = "openai" | "responses" | "anthropic" | "google";

export type Middleware =
  | "approval"
  | "summary"
  | "toolRetry"
  | "modelRetry"
  | "fallback"
  | "modelRunLimit"
  | "modelThreadLimit"
  | "toolRunLimit"
  | "toolThreadLimit"
  | "clearing"
  | "todos";

export interface Call {
  /** `delegate` and `transfer` name the agent in `to`. */
  tool: "look" | "risky" | "flaky" | "broken" | "ask" | "note" | "plan" | "delegate" | "transfer";
  to?: string;
  /** What the user decides, if asked. */
  verdict: "approve" | "edit" | "reject";
}

export interface Agent {
  kind: "agent" | "deep";
  name: string;
  middleware: Middleware[];
  /** How it gives a structured answer. */
  structured?: "tool" | "provider";
  /** Those that its tools call. */
  children: Part[];
  passesConfig: boolean;
  /** Under a deep agent it is only described, and that agent builds it. */
  isDeclared: boolean;
  /** The agents that it can hand off to. */
  peers: string[];
  /** The tool calls of each reply before the last. */
  rounds: Call[][];
  /** The first model fails in this round: every other time if it is retried, else always. */
  failsIn?: number;
}

export interface WorkflowNode {
  name: string;
  /** `is` has one agent as the node itself, and `calls` invokes its agents in turn. */
  does: "is" | "calls" | "notes" | "fails";
  agents: Part[];
  /** Its error handler. */
  recovers?: "notes" | "asks";
  passesConfig: boolean;
}

export interface Workflow {
  kind: "workflow";
  name: string;
  hasDeltaMessages: boolean;
  /** The nodes of a stage run side by side. */
  stages: WorkflowNode[][];
}

export interface Team {
  kind: "supervisor" | "swarm";
  name: string;
  /** The supervisor, or the swarm's first agent, and then the others. */
  members: Agent[];
  keepsHistory: boolean;
}

export type Part = Agent | Workflow | Team;

export interface Program {
  /** Starts the name of each of its models. */
  id: string;
  root: Part;
  provider: Provider;
  hasCheckpointer: boolean;
  /** In Python. */
  isAsync: boolean;
  /** A change of every agent's code. */
  mutation?: "prompt" | "schema" | "argument" | "value" | "error" | "route";
}

/** What the user does with a program. */
export interface Visit {
  /** To the end. The last three do that on the way, after some steps. The edit changes nothing. */
  way: "continue" | "stepIn" | "reload" | "reopen" | "edit";
  /** These two count modulo what there is, and a checkpoint below zero from the end. */
  steps: number;
  checkpoint: number;
  /** Before the rewind to `checkpoint`. */
  reopens: boolean;
  wayFromThePast: "continue" | "stepIn";
}

export interface AgentCase {
  program: Program;
  visit: Visit;
}

export function partsOf(part: Part): Part[] {
  const inner =
    "stages" in part
      ? part.stages.flat().flatMap(({ agents }) => agents)
      : "members" in part
        ? part.members
        : part.children;
  return [part, ...inner.flatMap(partsOf)];
}

export const copesWithModel = (middleware: Middleware[]): boolean =>
  middleware.includes("modelRetry") || middleware.includes("fallback");

export function callMayThrow(
  { tool, to }: Call,
  { middleware, children }: Pick<Agent, "middleware" | "children">,
): boolean {
  if (tool === "broken") return !middleware.includes("toolRetry");
  return children.some((child) => child.name === to && mayThrow(child));
}

export const nodeMayThrow = ({ does, agents, recovers }: WorkflowNode): boolean =>
  !recovers && (does === "fails" || agents.some(mayThrow));

function mayThrow(part: Part): boolean {
  if ("stages" in part) return part.stages.flat().some(nodeMayThrow);
  if ("members" in part) return part.members.some(mayThrow);
  const modelThrows = part.failsIn !== undefined && !copesWithModel(part.middleware);
  return modelThrows || part.rounds.flat().some((call) => callMayThrow(call, part));
}

export function mayAsk(part: Part): boolean {
  if ("stages" in part) return part.stages.flat().some(({ recovers }) => recovers === "asks");
  return (
    "rounds" in part && (part.middleware.includes("approval") || part.rounds.flat().some(({ tool }) => tool === "ask"))
  );
}
