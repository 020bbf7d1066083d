/** Draws programs of prebuilt agents, which fixtures/random-agents builds in each language. */
import fc from "fast-check";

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
}

const MIDDLEWARE: Partial<Record<Middleware, number>> = {
  approval: 0.5,
  summary: 0.3,
  toolRetry: 0.25,
  modelRetry: 0.15,
  fallback: 0.15,
  clearing: 0.1,
  todos: 0.1,
};

class Draw {
  private serial = 0;

  constructor(private readonly numbers: number[]) {}

  below(limit: number): number {
    return this.numbers.pop()! % limit;
  }

  chance(share: number): boolean {
    return this.below(1000) < share * 1000;
  }

  oneOf<Item>(...items: Item[]): Item {
    return items[this.below(items.length)]!;
  }

  some<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: least + this.below(most - least + 1) }, make);
  }

  part(depth: number): Part {
    const kind = depth === 0 ? this.oneOf("agent", "agent", "deep", "deep", "workflow", "workflow", "team") : "agent";
    if (kind === "team") return this.team();
    if (kind === "workflow" || (depth === 1 && this.chance(0.1))) return this.workflow(depth);
    return this.agent(depth, kind === "deep" || this.chance(depth && 0.1) ? "deep" : "agent");
  }

  private agent(depth: number, kind: Agent["kind"], name = `a${this.serial++}`, peers: string[] = []): Agent {
    const middleware = Object.entries(MIDDLEWARE).flatMap(([one, share]) => (this.chance(share) ? one : []));
    if (this.chance(0.2)) middleware.push(this.oneOf("modelRunLimit", "modelThreadLimit"));
    if (this.chance(0.2)) middleware.push(this.oneOf("toolRunLimit", "toolThreadLimit"));
    const children = this.chance([0.8, 0.2, 0][depth]!) ? this.some(1, 2 - depth, () => this.part(depth + 1)) : [];

    const tools: Call["tool"][] = ["look", "look", "risky", "risky", "risky", "note"];
    if (middleware.includes("toolRetry")) tools.push("flaky", "flaky", "broken");
    if (middleware.includes("todos")) tools.push("plan");
    const call = (): Call => {
      const verdict = this.oneOf<Call["verdict"]>("approve", "approve", "edit", "reject");
      if (children.length > 0 && this.chance(0.45))
        return { tool: "delegate", to: this.oneOf(...children).name, verdict };
      return { tool: this.chance(0.1) ? this.oneOf("ask", "ask", "ask", "broken") : this.oneOf(...tools), verdict };
    };
    const rounds = this.some(1, 3 - depth, () => this.some(1, this.oneOf(1, 2, 3), call));
    if (peers.length > 0 && this.chance(0.8))
      rounds.splice(this.below(rounds.length + 1), 0, [this.transfer(this.oneOf(...peers))]);
    const copes = middleware.includes("modelRetry") || middleware.includes("fallback");
    return {
      kind,
      name,
      middleware: middleware as Middleware[],
      structured: this.chance(0.25) ? this.oneOf<Agent["structured"]>("tool", "tool", "provider") : undefined,
      children,
      passesConfig: this.chance(0.5),
      isDeclared: kind === "agent" && children.length === 0 && this.chance(0.5),
      peers,
      rounds,
      failsIn: this.chance(copes ? 0.8 : 0.03) ? this.below(rounds.length + 1) : undefined,
    };
  }

  private transfer(to: string): Call {
    return { tool: "transfer", to, verdict: "approve" };
  }

  private workflow(depth: number): Workflow {
    const name = `w${this.serial++}`;
    const node = (): WorkflowNode => {
      const does = this.oneOf<WorkflowNode["does"]>("is", "calls", "calls", "notes", "fails");
      const count = { is: 1, calls: this.oneOf(1, 2), notes: 0, fails: 0 }[does];
      const agents = this.some(count, count, () => this.part(depth + 1));
      // The same agent twice.
      if (count === 2 && this.chance(0.3)) agents[1] = agents[0]!;
      const recovers = this.chance(does === "fails" ? 0.95 : 0.2)
        ? this.oneOf<"notes" | "asks">("notes", "notes", "asks")
        : undefined;
      return { name: `n${this.serial++}`, does, agents, recovers, passesConfig: this.chance(0.5) };
    };
    const stages = this.some(1, 3 - depth, () => this.some(1, this.oneOf(1, 2), node));
    return { kind: "workflow", name, hasDeltaMessages: this.chance(0.5), stages };
  }

  private team(): Team {
    const kind = this.oneOf<Team["kind"]>("supervisor", "swarm");
    const names = this.some(2, 3, () => `a${this.serial++}`);
    const peersOf = (name: string) => (kind === "swarm" ? names.filter((other) => other !== name) : []);
    const members = names.map((name) => this.agent(1, "agent", name, peersOf(name)));
    if (kind === "supervisor") {
      const rounds = this.some(1, 3, () => [this.transfer(this.oneOf(...names.slice(1)))]);
      members[0] = { ...members[0]!, middleware: [], structured: undefined, children: [], rounds, failsIn: undefined };
    }
    return { kind, name: `t${this.serial++}`, members, keepsHistory: this.chance(0.5) };
  }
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

function mayAsk(part: Part): boolean {
  if ("stages" in part) return part.stages.flat().some(({ recovers }) => recovers === "asks");
  return (
    "rounds" in part && (part.middleware.includes("approval") || part.rounds.flat().some(({ tool }) => tool === "ask"))
  );
}

/** What the user does with a program. */
export interface Visit {
  /** To the end. The last three do that on the way, after some steps. The edit changes nothing. */
  way: "continue" | "stepIn" | "reload" | "reopen" | "edit";
  /** These two count modulo what there is. */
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

export function drawCase(seed: number, serial: number): AgentCase {
  const sampling = { seed: seed * 100_003 + serial, numRuns: 3000, unbiased: true };
  const draw = new Draw(fc.sample(fc.nat(999_999), sampling));
  const root = draw.part(0);
  const program = {
    id: `p${serial}`,
    root,
    provider: draw.oneOf<Provider>("openai", "openai", "responses", "anthropic", "google"),
    hasCheckpointer: partsOf(root).some(mayAsk) || draw.chance(0.5),
    isAsync: draw.chance(0.5),
  };
  const visit = {
    way: draw.oneOf<Visit["way"]>("continue", "stepIn", "stepIn", "reload", "reopen", "edit"),
    steps: draw.below(1000),
    checkpoint: draw.below(1000),
    reopens: draw.chance(0.5),
    wayFromThePast: draw.oneOf<Visit["wayFromThePast"]>("continue", "continue", "stepIn"),
  };
  return { program, visit };
}
