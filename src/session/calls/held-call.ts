/** The call that a run is held at: what it shows, and the plan that lets it go. */
import type { CallRelease, HeldCallOutline, HeldCallView } from "../../protocol/client/held-calls";
import type { CallVerdict } from "../../protocol/runner/call-gate";
import type { Thread } from "../../store/thread";
import { shown } from "../../values/forms";
import { Draft } from "../edit/draft";
import { checkDepth } from "../input";
import { abbreviatedValue } from "../inspect/abbreviation";
import type { Liveness } from "../liveness";
import type { Planner } from "../plan";
import { pathOf } from "../shapes";
import type { HeldCall } from "../stop";
import type { Target } from "../targets/target";
import { settled } from "../typed/numbers";
import { changedInput } from "./changed-input";
import { callErrors } from "./errors";
import { typedAnswer } from "./typed-answer";

export function outlineOf({ id, gate, live, failures, isOnRecord }: HeldCall, waiting = 0): HeldCallOutline {
  const { callKind: kind, name, error, isPartial } = gate;
  const [node, path] = [live.task.name, pathOf(live.loop.graphPath, live.task.name)];
  const failure = { error, failures, isPartial: isPartial || undefined };
  return { id, kind, name, node, path, ...failure, isOnRecord: isOnRecord(), waiting };
}

export function heldCallView(
  { values }: Thread,
  { heldCall, waitingCalls }: Liveness,
  { brief, spelled }: { brief?: boolean; spelled?: boolean },
): HeldCallView {
  if (!heldCall) throw callErrors.notHeld();
  const { input } = heldCall.gate;
  return {
    ...outlineOf(heldCall, waitingCalls),
    input: brief ? abbreviatedValue(values, input, spelled) : shown(values.read(input), values.read, spelled),
  };
}

export function releaseCall(release: CallRelease): Planner {
  return ({ liveness, scene, target }) => {
    const { heldCall, isAtCall } = liveness();
    if (!heldCall) throw callErrors.notHeld();
    if (!isAtCall) throw callErrors.elsewhere(heldCall.gate.name);
    const verdict = verdictOn(heldCall, new Draft(scene().thread.values), target, release);
    const mode = { kind: "continue", from: heldCall.live.loop.namespace } as const;
    return { do: "release", mode, commit: () => void (heldCall.verdict = verdict) };
  };
}

function verdictOn(
  { gate }: HeldCall,
  draft: Draft,
  target: Target,
  { input, output, error }: CallRelease,
): CallVerdict {
  if ([input, output, error].filter((part) => part !== undefined).length > 1) throw callErrors.severalParts();
  const again = gate.error !== undefined;
  if (error !== undefined) {
    if (!error.trim()) throw callErrors.emptyError();
    return { again, error, byHand: "failed", blobs: {} };
  }
  if (gate.isPartial) throw callErrors.partial();
  if (output !== undefined) {
    const answer = draft.addValue(settled(target, typedAnswer(draft, gate, checkDepth(output)), []));
    return { again, output: answer, byHand: "answered", blobs: draft.values.closure([answer]) };
  }
  const changed = input === undefined ? undefined : changedInput(draft, target, gate, checkDepth(input));
  const byHand = changed || gate.originalInput ? "changed" : undefined;
  return { again, input: changed, byHand, blobs: draft.values.closure(changed ? [changed.value] : []) };
}
