/** What a server's JSON did not carry and the next run may depend on, in words for the user. */
import type { Hash } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { inlined } from "../../../values/inline";
import { nodeOf, pathOf } from "../../shapes";
import { branchTo } from "../../triggers";
import type { ReadState } from "./history";
import { isDateText, leavesOf } from "./plain-leaves";
import { joinsOf, type Waiting } from "./waiting";

const WORDINGS = {
  unknownSend: (names: string) =>
    `The server does not give the input of the pending Send to ${names}. Edit that input, or rewind and run the step before, to go on.`,
  routedSend: (names: string) =>
    `The server does not give the input of a Send, so the local router has made that of ${names} again.`,
  runsAgain: (names: string) => `The server does not say where the finished ${names} led, so that runs again here.`,
  unknownAnswers: (names: string) =>
    `The server does not give the answers that ${names} has had. If it asks several questions, it begins with the first here.`,
  unreadable: (names: string) =>
    `The server cannot show the subgraph that ${names} calls. Its steps are left out, and it starts again here.`,
  memory: (names: string) =>
    `The subgraph that ${names} calls has a memory of its own, which the server cannot show. Here it starts with none.`,
  seenThroughRoot: (names: string) =>
    `Of the subgraph that ${names} calls, the server shows only the nodes and keys that the root graph has too.`,
  deferred: (names: string) => `The server does not say whether the deferred ${names} is waiting. Here it is not.`,
  skippedSteps: (names: string) =>
    `The server has not kept every step, as with durability "exit", so it does not say what has arrived at ${names}. A run here may never get there.`,
  entrypoint: (names: string) =>
    `The server gives neither the finished tasks of ${names}, which run again here, nor what it saved: "previous" is what it returned.`,
  dates: (names: string) =>
    `The server's JSON has a date as text, and the state's schema does not say that it is one, in ${names}.`,
  madeDates: (names: string) =>
    `LangGraph.js stores a Date as text. So the server's next run gets text in ${names}, where a run here gets the Date that the schema declares.`,
  againstSchema: (names: string) =>
    `The server's JSON is not of the declared type, and stays plain data, in ${names}. A Map or a Set comes empty.`,
};

export class Gaps {
  private readonly names = new Map<keyof typeof WORDINGS, Set<string>>();

  get sentences(): string[] {
    return [...this.names].map(([kind, names]) => WORDINGS[kind](`"${[...names].join('", "')}"`));
  }

  add(kind: keyof typeof WORDINGS, name: string): void {
    this.names.set(kind, (this.names.get(kind) ?? new Set<string>()).add(name));
  }

  /** `typed` is the `sent` value with the types that its key declares. */
  lookForMadeDates(key: string, values: Values, sent: Hash, typed: Hash): void {
    const textsIn = (hash: Hash): number => leavesOf(inlined(values.read(hash), values.read)).filter(isDateText).length;
    if (typed !== sent && textsIn(typed) < textsIn(sent)) this.add("madeDates", key);
  }

  /** Of a step that is under way, after steps that have no checkpoint. */
  lookAfterSkippedSteps({ shape, graphPath, tasks }: ReadState): void {
    const deferred = shape.nodes.filter((node) => node.deferred).map(({ name }) => name);
    const isPending = (name: string): boolean => tasks.some((task) => task.name === name);
    const joined = joinsOf(shape).flatMap(({ sources, node }) => (sources.every(isPending) ? [] : node));
    for (const name of tasks.length > 0 ? [...joined, ...deferred] : [])
      if (!isPending(name)) this.add("skippedSteps", pathOf(graphPath, name));
  }

  lookAtStep({ shape, graphPath, tasks, isSeenThroughRoot }: ReadState, waiting: Waiting): void {
    if (isSeenThroughRoot) this.add("seenThroughRoot", pathOf(graphPath));
    const [entrypoint] = shape.bareState ? shape.nodes.slice(1) : [];
    if (entrypoint) this.add("entrypoint", pathOf(graphPath, entrypoint.name));
    if (tasks.length === 0 || tasks.some(({ name }) => nodeOf(shape, name)?.deferred)) return;
    for (const { name, deferred } of shape.nodes) {
      const ways = shape.edges.filter(({ target }) => target === name);
      const isChosen = ways.length === 0 || ways.some(({ conditional }) => conditional);
      if (deferred && isChosen && !waiting.has(branchTo(name))) this.add("deferred", pathOf(graphPath, name));
    }
  }
}
