/** What can be told from a transcript alone: whether it can be replayed, and which dates and ids are the user's. */
import type { Value } from "../../protocol/values";
import { Given } from "../calls/given";
import { replayErrors } from "./errors";
import { lossIn } from "./portable";
import { isWrite, stepsOf, tasksOf, type Step, type Transcript } from "./transcript";

/** Such a model is given a text, and has no gate. */
export function checkGated(transcript: Transcript): void {
  const calls = tasksOf(transcript).flatMap((task) => task.calls ?? []);
  const ungated = calls.find(({ kind, input }) => kind === "model" && typeof input === "string");
  if (ungated) throw replayErrors.ungated(ungated.name);
}

export function checkComparable(transcript: Transcript, ignoredKeys: string[]): void {
  const visited = new WeakSet<object>();
  for (const [key, value] of stepsOf(transcript).flatMap(({ state = {} }) => Object.entries(state))) {
    const isIgnored = ignoredKeys.some((ignored) => ignored.split(".")[0] === key);
    const loss = isIgnored ? undefined : lossIn(value, true, visited);
    if (loss !== undefined) throw replayErrors.unknowable(key, loss);
  }
}

export function givenIn({ turns }: Transcript, sourceFiles: string[]): Given {
  const given = new Given();
  const follow = ({ start, edits = [], tasks, state }: Step): void => {
    given.noteMade(start);
    for (const edit of edits) given.noteReceived([edit.state, edit.next ?? null, edit.settings ?? null] as Value);
    for (const { calls = [], store = [], questions = [], subgraphs = [] } of tasks) {
      for (const use of store) (isWrite(use) ? given.noteMade : given.noteReceived).call(given, use.value);
      subgraphs.flat().forEach(follow);
      for (const { asked, answer } of questions) given.noteExchange(asked, answer);
      for (const { input, output } of calls) given.noteExchange(input, output);
    }
    given.noteMade(state);
  };
  for (const { input, settings, steps } of turns) {
    given.noteUsers([input ?? null, settings ?? null] as Value);
    steps.forEach(follow);
  }
  given.noteSource(sourceFiles);
  return given;
}
