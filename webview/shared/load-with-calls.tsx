/** The offer to load again, for a graph that needs the result of a call which loading left out. */
import type { VNode } from "preact";
import { act } from "./host";
import { Button } from "./toolkit";

export const NEEDS_CALL = "needs-call";

export function LoadWithCalls(): VNode {
  return (
    <Button
      title="Make the calls that the graph needs, at each load until you stop debugging. A provider may bill them."
      onClick={() => void act("editor/loadWithCalls", {})}
    >
      Make the Call and Load
    </Button>
  );
}
