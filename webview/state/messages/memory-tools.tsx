/** Removing, trimming, clearing and repairing messages. Each shows what would go before it goes. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { act } from "../../shared/host";
import { latestOnly } from "../../shared/latest-only";
import { MenuButton } from "../../shared/menu";
import { running } from "../../shared/session";
import { Button } from "../../shared/toolkit";
import { Preview, type Proposal, type Request } from "./removal-preview";

export interface MemoryTools {
  /** Message ids, while the user is choosing several. */
  selection?: string[];
  select(id: string, chosen: boolean): void;
  /** At once if only this message goes, else after a preview. */
  remove(id: string, shownAt: string): void;
  menu: VNode;
  /** The preview, or the bar of a selection. */
  panel: VNode | undefined;
}

const USUAL_KEEP = 6;
const PAIRED = "A tool call and its results go together, since providers refuse one without the other.";

export function useMemoryTools(key: string, checkpointId: string): MemoryTools {
  const [proposal, setProposal] = useState<Proposal>();
  const [selection, setSelection] = useState<string[]>();
  const close = (): void => {
    setProposal(undefined);
    setSelection(undefined);
  };
  // A preview holds for one checkpoint.
  useLayoutEffect(close, [checkpointId, key]);

  const [propose] = useState(() =>
    latestOnly<Omit<Proposal, "removal">>(async (next, isStale) => {
      const removal = await next.request({ preview: true });
      if (removal && !isStale())
        setProposal((now) => ({ ...next, removal, previewed: next.keep, keep: next.keep && (now?.keep ?? next.keep) }));
    }),
  );

  async function removeMessages(ids: string[], checkpointId: string): Promise<void> {
    const request: Request = (options) => act("langgraph/removeMessages", { ids, checkpointId, key, ...options });
    const removal = await request({ preview: true });
    if (!removal) return;
    const more = removal.removed.length > ids.length;
    if (!more && !selection && !removal.inParents) await request({});
    else
      setProposal({
        reason: more ? PAIRED : ids.length > 1 ? "These messages will go." : "This message will go.",
        request,
        removal,
      });
  }

  function trim(keep: string): void {
    setProposal((now) => now && { ...now, keep });
    if (!/^\d+$/.test(keep)) return;
    const request: Request = (options) =>
      act("langgraph/trimMessages", { keep: Number(keep), checkpointId, key, ...options });
    propose({ reason: "Leading system messages stay too.", request, keep });
  }

  const offer = (reason: string, name: "langgraph/clearMessages" | "langgraph/repairMessages") => (): void =>
    propose({ reason, request: (options) => act(name, { checkpointId, key, ...options }) });

  const items = [
    { label: "Remove Several…", run: () => setSelection([]) },
    { label: "Keep the Last…", run: () => trim(String(USUAL_KEEP)) },
    { label: "Clear…", run: offer("Every message will go.", "langgraph/clearMessages") },
    {
      label: "Repair Tool Calls…",
      run: offer(
        "What a provider would refuse goes or moves, such as a call with no result.",
        "langgraph/repairMessages",
      ),
    },
  ];

  const selectionBar = selection && (
    <div class="preview buttons">
      <Button disabled={selection.length === 0} onClick={() => void removeMessages(selection, checkpointId)}>
        {`Remove ${selection.length} Selected…`}
      </Button>
      <Button secondary onClick={close}>
        Cancel
      </Button>
    </div>
  );

  return {
    selection,
    select: (id, chosen) => setSelection((now = []) => (chosen ? [...now, id] : now.filter((other) => other !== id))),
    remove: (id, shownAt) => void removeMessages([id], shownAt),
    menu: (
      <MenuButton
        icon="chevron-down"
        text="Memory"
        class="memory"
        label="Memory Tools"
        disabled={running.value}
        items={items}
      />
    ),
    panel: proposal ? (
      <Preview proposal={proposal} checkpointId={checkpointId} onKeep={trim} close={close} />
    ) : (
      selectionBar
    ),
  };
}
