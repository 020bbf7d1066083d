/** The switch for streamed replies, with what it changes. */
import type { VNode } from "preact";
import { act } from "../../shared/host";
import { Checkbox } from "../../shared/toolkit";

export function StreamSwitch({ isOn }: { isOn: boolean }): VNode {
  return (
    <div class="stream-switch">
      <Checkbox
        label="Stream replies"
        checked={isOn}
        onChange={(streamTokens) => void act("editor/streamReplies", { streamTokens })}
      />
      <span class="muted small">
        Asks the provider to stream, unlike a plain run. A reply's usage and metadata may differ.
      </span>
    </div>
  );
}
