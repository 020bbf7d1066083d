/** The mark of a call that the user changed, answered or made fail. */
import type { VNode } from "preact";
import type { ByHand } from "../../src/protocol/runner/events";

const TITLES: Record<ByHand, string> = {
  changed: "You changed the call's input. It was made with yours.",
  answered: "You answered the call. It was not made.",
  failed: "You made the call fail. It was not made.",
};

export function ByHandMark({ byHand }: { byHand: ByHand }): VNode {
  return (
    <span class="mark" title={TITLES[byHand]}>
      {byHand} by hand
    </span>
  );
}
