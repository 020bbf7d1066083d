import { describe, expect, test } from "vitest";
import type { HistoryEntry } from "../../../src/protocol/client/history";
import type { Happening, SearchHit } from "../../../src/protocol/client/story";
import { filteredRows, filterFor, namesIn, parseQuery } from "../../../webview/graph/timeline/filter";
import { openAtFirst, rowOf, rowsOf, type Row } from "../../../webview/graph/timeline/folding";
import { troublesUpTo } from "../../../webview/graph/timeline/item";
import { oddCallsIn } from "../../../webview/graph/timeline/odd-calls";
import { itemAt, outlineOf, stepAt } from "../../../webview/graph/timeline/outline";
import { briefly, gistOf, titleOf, troubleIn } from "../../../webview/graph/timeline/words";

type More = Partial<HistoryEntry> & { did?: Happening[] };

/** Writes a graph's checkpoints into a history, in the order in which a run makes them. */
class Line {
  constructor(
    readonly entries: HistoryEntry[] = [],
    private readonly place: Partial<HistoryEntry> = { namespace: "", graphPath: "" },
    public at: string | null = null,
  ) {}

  add(nodes: string[], { did = [], ...more }: More = {}): this {
    const id = `c${this.entries.length}`;
    const usual = { id, parentId: this.at, source: "loop", nodes, next: [], findings: [], story: { happenings: did } };
    this.entries.push({ ...usual, ...this.place, ...more } as HistoryEntry);
    this.at = id;
    return this;
  }

  send(input: string): this {
    const story = { happenings: [], bookkeeping: true };
    return this.add([], { source: "input", story: { ...story, input } }).add([], { story });
  }

  run(...nodes: string[]): this {
    for (const node of nodes) {
      this.add([node], { story: { happenings: [], bookkeeping: node === "hook" }, tokens: 1, durationMs: 10 });
    }
    return this;
  }

  call(node: string, input = "", task = node): Line {
    const graphPath = [this.place.graphPath, node].filter(Boolean).join("/");
    return new Line(this.entries, { namespace: `${task}:${this.at}`, graphPath, outerId: this.at! }).send(input);
  }

  from(id: string | null): Line {
    return new Line(this.entries, this.place, id);
  }

  get outline() {
    return outlineOf(this.entries);
  }

  /** As the timeline opens, or with every fold open. */
  rows(isAllOpen = false): Row[] {
    const { items } = this.outline;
    const open = openAtFirst(items);
    return rowsOf(
      items,
      ({ key }) => isAllOpen || open.has(key),
      ({ quiet }) => !quiet,
    );
  }
}

const picture = (rows: Row[]) =>
  rows.map(({ item, depth, isOpen }) => " ".repeat(depth) + titleOf(item) + (isOpen === false ? " …" : ""));
const times = (count: number, ...nodes: string[]) => Array.from({ length: count }, () => nodes).flat();
const threw: Happening = { kind: "error", text: "Error: 503", failed: true };
const finding = { kind: "unknown-key", message: "budgte is no key", checkpointId: "" } as const;

describe("the outline", () => {
  test("groups steps by turn, and lets a turn's row stand for the checkpoint before its first node", () => {
    const line = new Line().send("Hi").run("hook", "model").send("More").run("model");
    expect(picture(line.rows())).toEqual(["Hi", " model", "More", " model"]);
    expect(["c0", "c1", "c2"].map((id) => titleOf(itemAt(line.outline, id)!))).toEqual(["input", "Hi", "hook"]);
  });

  test("shows bookkeeping that has a finding", () => {
    const story = { happenings: [], bookkeeping: true };
    expect(
      picture(
        new Line()
          .send("Hi")
          .add(["hook"], { story, findings: [finding] })
          .rows(),
      ),
    ).toEqual(["Hi", " hook"]);
  });

  test("keeps an older branch beside the newest work, and out of the sums", () => {
    const line = new Line().send("Hi").run("a", "b", "c");
    line.from("c2").run("d");
    expect(picture(line.rows())).toEqual(["Hi", " a", " Earlier branch", "  b", "  c", " d"]);
    expect(line.outline.items[0].sums).toMatchObject({ steps: 2, tokens: 2, durationMs: 20 });
    line.run("e");
    expect(picture(line.rows())).toEqual(["Hi", " a", " Earlier branch", "  d", " b", " c", " e"]);
  });

  test("puts a turn that was sent in another's place beside it", () => {
    const line = new Line().send("Hi").run("a").send("Old").run("b");
    line.from("c2").send("New").run("c");
    expect(picture(line.rows())).toEqual(["Hi", " a", "Earlier branch", " Old", "  b", "New", " c"]);
  });

  test("nests parallel subgraphs under their step, with their inputs, and counts them once", () => {
    const line = new Line().send("Hi");
    const calls = [line.call("scout", "Faro", "one"), line.call("scout", "Porto", "two")];
    for (const node of ["model", "tools"]) for (const call of calls) call.run(node);
    const [pending] = line.rows().filter(({ item }) => item.kind === "unfinished");
    expect(pending.item.sums).toMatchObject({ tokens: 4, durationMs: 20 });

    line.add(["scout", "scout"], { tokens: 4, durationMs: 25 });
    const steps = ["   model", "   tools"];
    expect(picture(line.rows())).toEqual(["Hi", " scout ×2", "  scout", ...steps, "  scout", ...steps]);
    expect(line.rows().flatMap(({ item }) => item.input ?? [])).toEqual(["Hi", "Faro", "Porto"]);
    expect(line.outline.items[0].sums).toMatchObject({ steps: 5, tokens: 4, durationMs: 25 });
  });

  test("gives each go at a step its own subgraph", () => {
    const line = new Line().send("Hi");
    line.call("agent").run("old");
    line.run("agent");
    const again = line.from("c1");
    again.call("agent").run("new");
    again.run("agent");
    expect(picture(line.rows(true))).toEqual(["Hi", " Earlier branch", "  agent", "   old", " agent", "  new"]);
  });

  test("parts the calls of a subgraph that keeps its state", () => {
    const line = new Line().send("Hi");
    const inner = line.call("agent").run("first");
    line.run("agent");
    const { namespace, graphPath } = line.entries[2];
    new Line(line.entries, { namespace, graphPath, outerId: line.at! }, inner.at).send("").run("second");
    line.run("agent");
    expect(picture(line.rows())).toEqual(["Hi", " agent", "  first", " agent", "  second"]);
  });

  test("has a row for a step that failed, which shows the cursor and counts its error once", () => {
    const unfinished = (node: string) => ({ happenings: [], unfinished: { nodes: [node], happenings: [threw] } });
    const line = new Line().send("Hi").add(["a"], { story: unfinished("agent") });
    const inner = line.call("agent").add(["model"], { story: unfinished("tools") });
    expect(picture(line.rows())).toEqual(["Hi", " a", " agent", "  model", "  tools"]);
    expect(titleOf(itemAt(line.outline, inner.at!)!)).toBe("tools");
    expect(line.outline.items[0].sums.errors).toBe(1);
  });

  test("gives a failed step's findings to its own row", () => {
    const conflict = { ...finding, kind: "conflicting-writes" } as const;
    const story = { happenings: [], unfinished: { nodes: ["b"], happenings: [threw] }, pendingFindings: 1 };
    const line = new Line().send("Hi").add(["a"], { story, findings: [finding, conflict] });
    expect(line.rows().map(({ item }) => item.findings)).toEqual([[], [finding], [conflict]]);
  });

  test("shows a checkpoint whose parent is missing, and a thread deeper than the call stack", () => {
    expect(picture(new Line().from("gone").run("a", "b").rows())).toEqual(["a", "b"]);
    const long = new Line().send("Hi");
    for (let step = 0; step < 12_000; step++) long.run(`node${step}`);
    expect(long.rows()).toHaveLength(12_001);
  });
});

describe("folds", () => {
  test("a long loop keeps its first and last round, and a short one is open", () => {
    const looped = (rounds: number) => new Line().send("Hi").run(...times(rounds, "hook", "model", "tools"), "model");
    const round = [" model", " tools"];
    expect(picture(looped(40).rows())).toEqual(["Hi", ...round, " 38 more rounds …", ...round, " model"]);
    expect(
      looped(6)
        .rows()
        .filter(({ item }) => item.kind === "step"),
    ).toHaveLength(13);
  });

  test("a long run opens as its outer steps, and older turns as one row", () => {
    const line = new Line().send("Before").run("a").send("Hi");
    for (const agent of ["w", "x", "y", "z"]) {
      line.call(agent).run(...Array.from({ length: 12 }, (_, step) => `node${step}`));
      line.run(agent);
    }
    expect(picture(line.rows())).toEqual(["Before", " a", "Hi", " w …", " x …", " y …", " z …"]);
    line.send("Last").run(...Array.from({ length: 35 }, (_, step) => `node${step}`));
    expect(picture(line.rows()).slice(0, 4)).toEqual(["Before …", "Hi …", "Last", " node0"]);
  });

  test("a fold tells of what went wrong inside, and of the tools that ran", () => {
    const line = new Line().send("Hi");
    for (let round = 0; round < 50; round++) {
      const did: Happening[] = [{ kind: "tool", text: `pay(${round})`, tool: "pay", failed: round === 20 }];
      line.add(["tools"], { did, findings: round === 30 ? [finding] : [] });
    }
    const rows = line.rows();
    const loop = rows[2].item;
    expect(loop.sums).toMatchObject({ errors: 1, findings: 1 });
    expect(gistOf(loop)!.text).toBe("pay ×48");
    expect(troubleIn(loop)!.happenings[0].text).toBe("pay(20)");
    expect(rowOf(rows, troubleIn(loop))).toBe(2);
  });

  test("a fold shows the call that is unlike the rest, unless all differ", () => {
    const oddOf = (argument: (round: number) => string) => {
      const line = new Line().send("Hi");
      for (let round = 0; round < 30; round++) {
        line.add(["tools"], { did: [{ kind: "tool", text: `order(${round}, ${argument(round)})`, tool: "order" }] });
      }
      return oddCallsIn(line.rows()[2].item).map(({ text }) => text);
    };
    expect(oddOf((round) => (round === 17 ? "US" : "DE"))).toEqual(["order(17, US)"]);
    expect(oddOf((round) => "x".repeat(round % 3))).toEqual([]);
  });

  test("a brief row leaves out neither the route nor a failure", () => {
    const value: Happening = { kind: "value", text: "x".repeat(40) };
    const route: Happening = { kind: "route", text: "tools" };
    expect(briefly([value, value, threw, route])).toEqual([value, threw, route]);
  });
});

test("the status counts what went wrong in the cursor's turn and branch", () => {
  const line = new Line()
    .send("Before")
    .add(["a"], { did: [threw] })
    .send("Hi");
  line.from(line.at).add(["old"], { did: [threw] });
  line.call("agent").add(["tools"], { did: [threw] });
  line.add(["agent"], { findings: [finding] }).add(["agent"], { findings: [finding] });
  line.add(["careless"], { did: [threw], findings: [{ ...finding, kind: "caught-error" }] }).run("end");
  expect(troublesUpTo(stepAt(line.outline, line.at!)!)).toEqual({ errors: 1, findings: 2 });
});

describe("the search box", () => {
  const line = new Line().send("Hi");
  const tool = (name: string, failed = false): More => ({ did: [{ kind: "tool", text: "", tool: name, failed }] });
  line.call("agent").add(["tools"], tool("search")).add(["more tools"], tool("search_news", true));
  line.run("agent").add(["check"], { findings: [finding] });
  const left = (typed: string, found?: Parameters<typeof filteredRows>[2]) =>
    picture(filteredRows(line.outline, parseQuery(typed)!, found)).join();

  test.each([
    ["@node:tools", "Hi, tools"],
    ["@node:too", "Hi, tools, more tools"],
    [filterFor("node", "agent/more tools"), "Hi, more tools"],
    ["@tool:search", "Hi, tools"],
    ["@errors", "Hi, more tools"],
    ["@errors @findings", "Hi, more tools, check"],
    ["@errors @tool:search", ""],
    ["BUDGTE", "Hi, check"],
    ["ann@errors.example", ""],
  ])("%s", (typed, rows) => expect(left(typed)).toBe(rows));

  test("parts the text from the filters", () => {
    expect(parseQuery("@errors the  ferry @node:a")).toMatchObject({ text: "the  ferry", errors: true, nodes: ["a"] });
    expect(parseQuery("  ")).toBeUndefined();
    expect(namesIn(line.outline, "tool")).toEqual(["search", "search_news"]);
  });

  test("lists the step that wrote a text before the one that lost it", () => {
    const hit = (checkpointId: string, node: string): SearchHit => ({ checkpointId, node, preview: "", place: "" });
    const found = { matches: [hit("c4", "agent/tools")], lost: [hit("c6", "agent")] };
    const rows = filteredRows(line.outline, parseQuery("ferry")!, found).slice(1);
    expect(rows.map(({ item, hits }) => `${titleOf(item)} ${hits![0].is}`)).toEqual(["tools first", "agent lost"]);
  });
});
