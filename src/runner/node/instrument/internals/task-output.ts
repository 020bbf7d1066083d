/** Sees what a node returns and what its routers answer, before LangGraph drops the parts that it does not know. */
import type { RunnableConfig } from "@langchain/core/runnables";
import { END, START } from "../../../../protocol/names";
import type { FaultyRouter, TaskOutput } from "../../../../protocol/runner/events";
import { functionLocation } from "../../loading/locations";
import { GETTER, hasPlainKeys, heldAt, heldEntries, isProxied } from "../../values/held";
import type { Invokable, Loop, Pregel, Router, Task } from "./types";
import type { WatchedLoop } from "./watched-loop";

const PARENT = "__parent__";

interface Command {
  graph?: string;
  update?: unknown;
  goto?: unknown;
}

/** By the task's scratchpad, which every config within the task shares. */
const watches = new WeakMap<object, OutputWatch>();
const hooked = new WeakSet<object>();

function watchIn(config: RunnableConfig | undefined): OutputWatch | undefined {
  return watches.get(config?.configurable?.__pregel_scratchpad as object);
}

export class OutputWatch {
  private seen: TaskOutput = {};
  private readonly faultyRouters = new Map<Router, FaultyRouter>();
  private readonly subgraphs = new Map<Pregel["nodes"], [Pregel, Loop]>();
  /** A node may add a key to its input, and return that. */
  private readonly givenKeys: Set<string>;

  constructor(
    private readonly watched: WatchedLoop,
    private readonly task: Task,
  ) {
    const { graph } = watched;
    this.givenKeys = new Set(hasPlainKeys(task.input) ? Object.getOwnPropertyNames(task.input) : []);
    const scratchpad = task.config?.configurable?.__pregel_scratchpad;
    if (scratchpad) watches.set(scratchpad, this);
    const entry = graph.nodes[task.name]?.writers?.[0]?.writes?.[0];
    // An input may have more keys than the graph takes.
    if (entry?.mapper && entry.channel === undefined && task.name !== START) hookUpdates(entry.mapper);
    Object.values(graph.builder?.branches[task.name] ?? {}).forEach(hookRouter);
  }

  startAttempt(): void {
    this.seen = {};
    this.faultyRouters.clear();
  }

  noteSubgraph(graph: Pregel, loop: Loop): void {
    this.subgraphs.set(graph.nodes, [graph, loop]);
  }

  noteReturn(value: unknown): void {
    if (isProxied(value)) return;
    const parts = [value].flat().filter((part) => !isProxied(part));
    const commands = parts.filter(isCommand);
    const targets = isSend(value) ? [value] : commands.flatMap(({ goto }) => goto ?? []);
    const isSubgraph = Boolean(this.watched.graph.nodes[this.task.name]?.bound?.lg_is_pregel);
    const updates = commands.length > 0 ? parts : isSubgraph || isSend(value) || Array.isArray(value) ? [] : [value];
    this.seen.goto = some(targets.map(textOf));
    this.seen.unknownKeys = some(this.unknownKeys(updates.flatMap(entriesOf)));
    this.seen.isHandedUp = commands.some(({ graph }) => graph && graph !== PARENT) || undefined;
  }

  noteAnswers(router: Router, answers: unknown[]): void {
    this.seen.routerAnswers = some([...(this.seen.routerAnswers ?? []), ...answers.map(textOf)]);
    const { ends } = router;
    const isNode = (name: string): boolean => name === END || (name !== START && name in this.watched.graph.nodes);
    const strays = answers.filter(
      (answer) => !(ends && !isSend(answer) ? ends[textOf(answer)] : isNode(textOf(answer))),
    );
    if (strays.length === 0) return;
    const choices = ends && !strays.some(isSend) ? Object.keys(ends) : undefined;
    Object.assign(this.faulty(router), { strays: some(strays.map(textOf)), choices });
  }

  noteFailure(router: Router): void {
    this.faulty(router).hasFailed = true;
  }

  /** `error`: with which the task has ended. */
  result(error: unknown): TaskOutput {
    const { run, shape } = this.watched;
    const { interruptCounter = -1, resume = [] } = this.task.config?.configurable?.__pregel_scratchpad ?? {};
    const node = shape.nodes.find(({ name }) => name === this.task.name);
    return {
      ...this.seen,
      faultyRouters: this.faultyRouters.size > 0 ? [...this.faultyRouters.values()] : undefined,
      leavesGraph: run.libraries.langgraph.isParentCommand(error) || undefined,
      hasUnanswered: interruptCounter >= resume.length || undefined,
      isPrebuilt: (node && !node.source) || undefined,
    };
  }

  private unknownKeys(entries: [string, unknown][]): string[] {
    const { channels } = this.watched.loop;
    const { input } = this.task;
    if ("__root__" in channels || isProxied(input)) return [];
    // Nothing is lost of what a Send gave the node, or of a key without a value.
    const isGiven = (key: string, value: unknown): boolean =>
      this.givenKeys.has(key) && [value, GETTER].includes(heldAt(input as object, key));
    const lost = entries.filter(
      ([key, value]) =>
        !Object.hasOwn(channels, key) && !key.startsWith("__") && value !== undefined && !isGiven(key, value),
    );
    if (lost.length === 0) return [];
    const keys = new Set(entries.map(([key]) => key));
    const passedOn = [...this.subgraphs.values()].filter(([graph, loop]) => {
      const outputs = [graph.outputChannels].flat().filter((key) => loop.channels[key]?.isAvailable());
      const returned = outputs.filter((key) => keys.has(key));
      return returned.length * 2 > outputs.length && returned.some((key) => key in channels);
    });
    // A subgraph's result that is passed on whole has that graph's private keys beside the shared ones.
    return lost.map(([key]) => key).filter((key) => !passedOn.some(([, loop]) => key in loop.channels));
  }

  private faulty(router: Router): FaultyRouter {
    let described = this.faultyRouters.get(router);
    if (!described) this.faultyRouters.set(router, (described = { ...identityOf(router) }));
    return described;
  }
}

const identities = new WeakMap<Router, Pick<FaultyRouter, "name" | "source">>();

function identityOf(router: Router): Pick<FaultyRouter, "name" | "source"> {
  if (!identities.has(router)) {
    const func = router.path.func ?? router.path.bound?.func;
    const source = functionLocation(func);
    identities.set(router, { source, name: (source && (func as { name: string }).name) || undefined });
  }
  return identities.get(router)!;
}

/** The mapper gets what the node returned, and a `Command` that a subgraph has handed up to it. */
function hookUpdates(mapper: Invokable): void {
  if (hooked.has(mapper)) return;
  hooked.add(mapper);
  const invoke = mapper.invoke.bind(mapper);
  mapper.invoke = (value, config) => {
    quietly(() => watchIn(config)?.noteReturn(value));
    return invoke(value, config);
  };
}

/** The promises are only listened to, so that tasks end in the order that they would anyway. */
function hookRouter(router: Router): void {
  const route = router._route;
  if (hooked.has(router)) return;
  hooked.add(router);
  router._route = (input, config, ...rest) => {
    const watch = watchIn(config);
    if (!watch) return route.call(router, input, config, ...rest);
    let isAsked = false;
    const path: Invokable = {
      invoke(...args) {
        isAsked = true;
        const answer = router.path.invoke(...args);
        answer.then((answers) => watch.noteAnswers(router, [answers].flat())).catch(() => {});
        return answer;
      },
    };
    const routing = route.call({ ...router, path }, input, config, ...rest);
    // Before it is asked, it is the node's update that fails.
    routing.catch(() => isAsked && quietly(() => watch.noteFailure(router)));
    return routing;
  };
}

/** A getter of the user's may throw, and it is for LangGraph to meet that. */
function quietly(look: () => void): void {
  try {
    look();
  } catch {
    // Nothing is reported of it.
  }
}

const isCommand = (value: unknown): value is Command => (value as { lg_name?: string } | null)?.lg_name === "Command";

function isSend(value: unknown): value is { node: string } {
  return (value as { lg_name?: string } | null)?.lg_name === "Send";
}

function textOf(target: unknown): string {
  if (isSend(target)) return String(target.node);
  return Object(target) === target ? `<${typeof target}>` : String(target);
}

function entriesOf(part: unknown): [string, unknown][] {
  const update = isCommand(part) ? part.update : part;
  if (!isProxied(update) && Array.isArray(update))
    return update.filter((pair) => Array.isArray(pair) && typeof pair[0] === "string");
  if (!hasPlainKeys(update)) return [];
  // One key stands for all of a message's.
  return "_getType" in update ? [["content", update]] : heldEntries(update);
}

function some(texts: string[]): string[] | undefined {
  return texts.length > 0 ? [...new Set(texts)] : undefined;
}
