/** Takes one graph from its input to its end by random moves of the debugger. */
import fc from "fast-check";
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { Status } from "../../src/protocol/client/status";
import type { Json } from "../../src/protocol/values";
import type { Client } from "../support/dap";

const weighted = <Kind extends string>(weights: Record<Kind, number>) =>
  fc.constantFrom(
    ...Object.entries<number>(weights).flatMap(([kind, weight]) => Array<Kind>(weight).fill(kind as Kind)),
  );

const WATCHING = { next: 8, stepIn: 16, stepOut: 4, continue: 2, pause: 4, break: 4, watch: 1, look: 4, back: 4 };
const GIVING_UP = { edit: 10, rerun: 6, reopen: 4 };

export interface Move {
  kind: keyof typeof WATCHING | keyof typeof GIVING_UP | "reload";
  /** Picks a checkpoint, a node or a distance. */
  choice: number;
}

const scriptOf = (kind: fc.Arbitrary<Move["kind"]>) =>
  fc.array(fc.record({ kind, choice: fc.nat(999) }), { minLength: 4, maxLength: 24, size: "max" });

export const watchingScript = scriptOf(weighted(WATCHING));
export const givingUpScript = scriptOf(weighted({ ...WATCHING, ...GIVING_UP }));

export const isWatching = ({ kind }: Move): boolean => kind in WATCHING;

/** The root graph's checkpoint whose step this one is part of. */
export function rootOf(history: HistoryEntry[], id: string): HistoryEntry {
  const entry = history.find((candidate) => candidate.id === id)!;
  return entry.outerId ? rootOf(history, entry.outerId) : entry;
}

const MOST_STOPS = 300;

export class Drive {
  readonly transcript: string[] = [];
  /** Why the run last stopped. Moving the cursor and coming back leaves it. */
  private reason = "";

  constructor(
    private readonly client: Client,
    private readonly nodePaths: string[],
  ) {}

  async toTheEnd(input: Json, script: Move[]): Promise<void> {
    await this.setBreakpoints([], []);
    this.reason = await this.client.newThread(input, script[0]!.choice % 8 > 0);
    for (const move of script) {
      if (!this.hasEnded || !isWatching(move)) await this.make(move);
    }
    await this.setBreakpoints([], []);
    while (!this.hasEnded) {
      if (this.transcript.length > MOST_STOPS) throw new Error("The run does not end.");
      await this.make({ kind: "continue", choice: 0 });
    }
  }

  private get hasEnded(): boolean {
    return this.reason === "end" || this.reason === "exception";
  }

  private async make(move: Move): Promise<void> {
    this.transcript.push(move.kind);
    try {
      await this.perform(move);
    } catch (error) {
      if ((error as { code?: string }).code !== "stateless-subgraph") throw error;
      // As the refusal advises.
      if (move.kind !== "edit")
        await this.rewind(rootOf(await this.client.history(), (await this.client.state()).checkpointId!).id);
    }
    const { cursorId, description } = this.client.bodies<Status>("langgraph/status").at(-1)!;
    this.transcript.push(`${this.transcript.pop()} -> ${this.reason} ${cursorId?.slice(-6)} ${description}`);
  }

  private async perform({ kind, choice }: Move): Promise<void> {
    const { client } = this;
    const state = await client.state();
    const here = { checkpointId: state.checkpointId! };
    const chosen = <Item>(items: Item[]): Item => items[choice % items.length]!;
    switch (kind) {
      case "break":
        return this.setBreakpoints([chosen(this.nodePaths), chosen(this.nodePaths.toReversed())], []);
      case "watch":
        return this.setBreakpoints([], ["log"]);
      case "look":
      case "back":
        if (kind === "look") await client.go("langgraph/rewind", { checkpointId: chosen(await client.history()).id });
        else
          for (let step = choice % 3; step >= 0; step--) await client.go(choice % 5 ? "stepBack" : "reverseContinue");
        await this.read();
        return void (await client.go("langgraph/rewind", here));
      case "edit":
        return void (await client.go("langgraph/edit", { values: { log: (await client.values()).log ?? [] } }));
      case "reload":
        return void (await client.go("langgraph/reload", {}));
      case "reopen":
        await client.go("langgraph/openThread", {});
        await client.go("langgraph/openThread", { threadId: state.threadId });
        return void (await client.go("langgraph/rewind", here));
      case "rerun": {
        const history = await client.history();
        const { id, outerId } = chosen(history);
        // To run from the recursion limit is to ask for a new budget, also for a task beside the subgraph that is rewound.
        const taken = outerId ? history.filter((each) => rootOf(history, each.id) === rootOf(history, id)) : [];
        const beside = rootOf(history, id).next.length > 1 ? taken.map((each) => each.id) : [];
        for (const each of [id, ...beside])
          if ((await client.state(each)).error?.name === "GraphRecursionError") return;
        return this.rewind(id);
      }
    }
    if (state.interrupts.length > 0) {
      const answers = Object.fromEntries(state.interrupts.map(({ id, value }) => [id, Number(value) % 7]));
      this.reason = await client.go("langgraph/resumeAll", { answers });
    } else if (kind === "pause") {
      await Promise.all([client.request("continue", { threadId: 1 }), client.request("pause", { threadId: 1 })]);
      this.reason = (await client.stopped()).reason;
    } else this.reason = await client.go(kind);
  }

  private async rewind(checkpointId: string): Promise<void> {
    this.reason = await this.client.go("langgraph/rewind", { checkpointId });
  }

  private async read(): Promise<void> {
    const views = ["state", "overview", "trace", "changes", "calls", "findings", "usage"];
    await Promise.all([this.client.frames(), ...views.map((view) => this.client.request(`langgraph/${view}`, {}))]);
    await this.client.request("evaluate", { expression: "state" });
  }

  private async setBreakpoints(nodes: string[], keys: string[]): Promise<void> {
    await this.client.breakAt(...nodes);
    await this.client.request("setDataBreakpoints", { breakpoints: keys.map((dataId) => ({ dataId })) });
  }
}
