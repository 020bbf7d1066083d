/** Draws programs of prebuilt agents, and what the user does with them. */
import fc from "fast-check";
import { callMayThrow, copesWithModel, mayAsk, nodeMayThrow, partsOf } from "./agent-programs";
import type {
  Agent,
  AgentCase,
  Call,
  Middleware,
  Part,
  Provider,
  Team,
  Visit,
  Workflow,
  WorkflowNode,
} from "./agent-programs";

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
    const middleware = Object.entries(MIDDLEWARE).flatMap(([one, share]) =>
      this.chance(share) ? (one as Middleware) : [],
    );
    if (this.chance(0.2)) middleware.push(this.oneOf("modelRunLimit", "modelThreadLimit"));
    if (this.chance(0.2)) middleware.push(this.oneOf("toolRunLimit", "toolThreadLimit"));
    const children = this.chance([0.8, 0.2, 0][depth]!) ? this.some(1, 2 - depth, () => this.part(depth + 1)) : [];
    // A deep agent builds its declared sub-agents itself, with a state that has no `notes`.
    const declared = children.filter(
      (child): child is Agent => kind === "deep" && "isDeclared" in child && child.isDeclared,
    );
    for (const call of declared.flatMap(({ rounds }) => rounds.flat())) if (call.tool === "note") call.tool = "look";

    const tools: Call["tool"][] = ["look", "look", "risky", "risky", "risky", "note"];
    if (middleware.includes("toolRetry")) tools.push("flaky", "flaky", "broken");
    if (middleware.includes("todos")) tools.push("plan");
    const call = (): Call => {
      const verdict = this.oneOf<Call["verdict"]>("approve", "approve", "edit", "reject");
      if (children.length > 0 && this.chance(0.45))
        return { tool: "delegate", to: this.oneOf(...children).name, verdict };
      return { tool: this.chance(0.1) ? this.oneOf("ask", "ask", "ask", "broken") : this.oneOf(...tools), verdict };
    };
    const rounds = this.some(1, 3 - depth, () => {
      const calls = this.some(1, this.oneOf(1, 2, 3), call);
      // How far the others get beside a call that throws differs between plain runs too.
      const throwing = calls.find((one) => callMayThrow(one, { middleware, children }));
      return throwing ? [throwing] : calls;
    });
    if (peers.length > 0 && this.chance(0.8))
      rounds.splice(this.below(rounds.length + 1), 0, [this.transfer(this.oneOf(...peers))]);
    return {
      kind,
      name,
      middleware,
      structured: this.chance(0.25) ? this.oneOf<Agent["structured"]>("tool", "tool", "provider") : undefined,
      children,
      passesConfig: this.chance(0.5),
      isDeclared: kind === "agent" && children.length === 0 && this.chance(0.5),
      peers,
      rounds,
      failsIn: this.chance(copesWithModel(middleware) ? 0.8 : 0.03) ? this.below(rounds.length + 1) : undefined,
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
    for (const one of stages.flatMap((stage) => (stage.length > 1 ? stage : []))) {
      if (nodeMayThrow(one)) one.recovers = "notes";
    }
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
