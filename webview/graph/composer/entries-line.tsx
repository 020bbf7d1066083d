/** One line of names and values that go with a turn, and a link that acts on them. */
import type { VNode } from "preact";
import type { Json } from "../../../src/protocol/values";
import { LinkButton } from "../../shared/controls";
import { oneLine, visible } from "../../shared/format";

interface EntriesLineProps {
  lead: string;
  entries: [string, Json][];
  action: string;
  onClick(): void;
}

export function EntriesLine({ lead, entries, action, onClick }: EntriesLineProps): VNode {
  const text = visible(entries.map(([name, value]) => `${name}: ${oneLine(value, 80)}`).join(", "));
  return (
    <p class="line small">
      <span class="muted clip" title={text}>
        {lead} {text}
      </span>
      <LinkButton onClick={onClick}>{action}</LinkButton>
    </p>
  );
}
