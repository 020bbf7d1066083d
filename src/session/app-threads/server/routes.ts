/** Where tasks led besides their edges, and what they sent. A server's JSON has only the nodes that came next. */
import { isFile, readText } from "../../../project/files";
import type { GraphShape, SourceLocation } from "../../../protocol/graph";
import type { Tagged, Value } from "../../../protocol/values";
import { isSend, unknownSend } from "../../sends";
import { edgesFrom, nodeOf, pathOf } from "../../shapes";
import type { Target } from "../../targets/target";
import type { Gaps } from "./gaps";
import type { ReadState, ReadTask } from "./history";
import type { LocalCode } from "./local-code";
import type { Runs } from "./runs";
import { mayChoose } from "./waiting";

/** Each router is given the whole state, so only the newest steps get their `Send`s' inputs. */
const STEPS_ROUTED = 200;

export class Routes {
  readonly sends = new Map<ReadState, Tagged[]>();

  constructor(private readonly from: { target: Target; code: LocalCode; runs: Runs; gaps: Gaps }) {}

  /** To be called for the newest states first. */
  async findSends(state: ReadState, parent: ReadState | undefined): Promise<void> {
    if (state.tasks.some(isSent)) this.sends.set(state, await this.madeAgain(state, parent));
  }

  /** The routers that ran before them make them again. They count only if they are for the same nodes. */
  private async madeAgain(state: ReadState, parent: ReadState | undefined): Promise<Tagged[]> {
    const { metadata, graphPath, isSeenThroughRoot } = state;
    const shape = this.routingShape(state);
    const sent = state.tasks.filter(isSent).sort((a, b) => a.sendIndex! - b.sendIndex!);
    const names = sent.map(({ name }) => name);
    const hasRouter = (name: string): boolean => nodeOf(shape, name)?.routerTargets !== undefined;
    // An update does not say as which node it was made, and an inner agent may have other middleware than the root.
    const choices =
      metadata.source === "loop" && !isSeenThroughRoot && !state.followsSkippedSteps
        ? [(parent?.tasks ?? []).map(({ name }) => name)]
        : shape.nodes.filter(({ name }) => mayChoose(shape, name, names[0]!)).map(({ name }) => [name]);
    const isKnowable = !isSeenThroughRoot || names.every((name) => nodeOf(shape, name)?.runsTools);
    for (const senders of isKnowable && this.sends.size < STEPS_ROUTED ? choices : []) {
      const answers = new Map<string, Value[] | undefined>();
      for (const name of new Set(senders.filter(hasRouter))) answers.set(name, await this.route(state, name));
      const made = senders.flatMap((name) => answers.get(name) ?? []).filter(isSend);
      if (JSON.stringify(made.map(({ fields }) => fields?.node)) !== JSON.stringify(names)) continue;
      const own = names.filter((name) => state.liveValues && !nodeOf(shape, name)?.runsTools);
      for (const name of own) this.from.gaps.add("routedSend", pathOf(graphPath, name));
      return made;
    }
    const open = state.liveValues ? sent.filter(({ isFinished }) => !isFinished) : [];
    for (const { name } of open) this.from.gaps.add("unknownSend", pathOf(graphPath, name));
    return names.map(unknownSend);
  }

  /** An agent that a tool calls sends its tools their calls as the root agent does. */
  private routingShape({ shape, isSeenThroughRoot }: ReadState): GraphShape {
    return isSeenThroughRoot ? this.from.target.description.shape : shape;
  }

  private route(state: ReadState, name: string, values = state.values): Promise<Value[] | undefined> {
    const graphPath = state.isSeenThroughRoot ? [] : state.graphPath;
    return this.from.code.route([...graphPath, name], values, this.from.runs.settingsOf(state) ?? {});
  }

  /** Of what came next without an edge, a task gets what it is the first to be able to choose. */
  chosenOnTheWayTo(result: ReadState, { shape, tasks }: ReadState, task: ReadTask): Value[] {
    const chooserOf = (next: string): ReadTask | undefined =>
      tasks.find(({ name }) => mayChoose(shape, name, next)) ??
      tasks.find(({ name }) => !shape.edges.some(({ source }) => source === name)) ??
      tasks[0];
    const isLedTo = (next: string): boolean =>
      Boolean(nodeOf(shape, next)?.deferred) ||
      tasks.some(({ name }) => edgesFrom(shape, name).some((edge) => !edge.conditional && edge.target === next));
    const nodes = result.tasks.filter((next) => !isSent(next) && !isLedTo(next.name)).map(({ name }) => name);
    return [
      ...nodes.filter((name) => chooserOf(name) === task),
      ...(this.sends.get(result) ?? []).filter(({ fields }) => chooserOf(String(fields?.node)) === task),
    ];
  }

  /** Of a task that finished beside one that did not. Nothing if its `Command` may have chosen, or its router fails. */
  async chosenNow(state: ReadState, { name }: ReadTask): Promise<Value[] | undefined> {
    const { shape, tasks, liveValues } = state;
    const { routerTargets, errorHandler, runsTools, source } = nodeOf(this.routingShape(state), name) ?? {};
    // A tool does not run again, since the open call beside it leads on too. But a repair may take that call away.
    if (runsTools && tasks.some((other) => other.name === name && !other.isFinished)) {
      const chosen = routerTargets && !state.isSeenThroughRoot ? await this.route(state, name, liveValues) : undefined;
      return (chosen ?? []).filter((target) => !isSend(target));
    }
    const declared = [...(routerTargets ?? []), errorHandler];
    if (edgesFrom(shape, name).some(({ conditional, target }) => conditional && !declared.includes(target)))
      return undefined;
    if (state.isSeenThroughRoot) return undefined;
    if (!routerTargets) return shape.edges.some((edge) => edge.source === name) || !mayGoTo(source) ? [] : undefined;
    return liveValues && this.route(state, name, liveValues);
  }
}

/** A node with no edge is the end of its way, or returns a `Command` whose targets it does not declare. */
function mayGoTo(source: SourceLocation | undefined): boolean {
  return !source || !isFile(source.path) || readText(source.path).includes("goto");
}

function isSent({ sendIndex }: ReadTask): boolean {
  return sendIndex !== undefined;
}
