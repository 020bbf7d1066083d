/** The differences of a task that need not show in the state: a call that is gone, a subgraph, a use of the long-term store. */
import { counted } from "../../protocol/counted";
import { grouped } from "../../protocol/grouped";
import type { Value } from "../../protocol/values";
import type { Tolerance } from "../calls/tolerance";
import { contrastOf, textOf } from "./contrast";
import { found, foundIn, type Found } from "./found";
import { isWrite, withInnerSteps, type Step, type Task } from "./transcript";

export function otherEffects([recorded, now]: [Task, Task], around: string[], tolerance: Tolerance): Found | undefined {
  if (now.isCached || recorded.isCached || now.isUnfinished || recorded.isUnfinished) return undefined;
  return (
    unmadeCall(recorded, now, around) ??
    otherSubgraphs(recorded, now, around) ??
    otherListing(recorded, now, around, tolerance) ??
    otherWrite(recorded, now, around, tolerance)
  );
}

function unmadeCall(recorded: Task, now: Task, around: string[]): Found | undefined {
  const made = grouped(now.calls ?? [], ({ name }) => name);
  const unmade = recorded.calls?.find(({ name, isOptional }) => !isOptional && !made.get(name)?.pop());
  return (
    unmade && found(`${unmade.kind}-call`, around, now, `no longer calls ${unmade.name}`, textOf(unmade.input), "")
  );
}

/** One that a tool called has no calls in a transcript, and does not run today. */
function otherSubgraphs(recorded: Task, now: Task, around: string[]): Found | undefined {
  const endedIn = ({ subgraphs = [] }: Task): Step[][] => subgraphs.filter((steps) => steps.at(-1)?.state);
  const hasCalls = (steps: Step[]): boolean =>
    steps.flatMap(withInnerSteps).some(({ tasks }) => tasks.some(({ calls }) => calls));
  const [old, runs] = [endedIn(recorded), endedIn(now)];
  const due = recorded.calls?.some(({ kind }) => kind === "tool") ? old.filter(hasCalls) : old;
  if (runs.length >= due.length && runs.length <= old.length) return undefined;
  const [before, after] = [counted(due.length, "subgraph"), counted(runs.length, "subgraph")];
  return found("route", around, now, `runs ${after}, and ran ${before}`, before, after);
}

/** Any listing is answered from the record, so only this tells that another was asked for. */
function otherListing(recorded: Task, now: Task, around: string[], tolerance: Tolerance): Found | undefined {
  const listingsOf = ({ store = [] }: Task): Value[] =>
    store.flatMap(({ operation, filter }) => (operation === "listNamespaces" && filter) || []);
  const old = listingsOf(recorded);
  const added = listingsOf(now).find((listing) => old.every((each) => tolerance.mismatch(each, listing)));
  const mismatch = added && tolerance.mismatch(old[0], added);
  return mismatch
    ? foundIn("state", around, now, "lists other namespaces", contrastOf(mismatch, tolerance))
    : undefined;
}

function otherWrite(recorded: Task, now: Task, around: string[], tolerance: Tolerance): Found | undefined {
  const writesOf = ({ store = [] }: Task): Value[] =>
    store.filter(isWrite).map(({ namespace, key = "", value = null }) => ({ namespace, key, value }));
  const [old, writes] = [writesOf(recorded), writesOf(now)];
  const added = writes.find((write) => old.every((each) => tolerance.mismatch(each, write)));
  const gone = old.find((each) => writes.every((write) => tolerance.mismatch(each, write)));
  const mismatch = tolerance.mismatch(gone, added);
  return (
    mismatch &&
    foundIn("state", around, now, "writes something else to the long-term store", contrastOf(mismatch, tolerance))
  );
}
