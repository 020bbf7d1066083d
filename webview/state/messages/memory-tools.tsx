/** Removing, trimming, clearing and repairing messages. Each shows what would go before it goes. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Removal } from "../../../src/protocol/client/requests";
import { Paged } from "../../shared/controls";
import { counted, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { latestOnly } from "../../shared/latest-only";
import { MenuButton } from "../../shared/menu";
import { running } from "../../shared/session";
import { Button, focusOnMount, TextInput } from "../../shared/toolkit";
import { submitOnEnter } from "../../shared/use-submit";
import { Brief } from "./brief";

type Request = (preview: boolean) => Promise<Removal | undefined>;

interface Proposal {
  reason: string;
  request: Request;
  removal: Removal;
  /** Of a trim: the number as the user has typed it. */
  keep?: string;
  /** The number that `removal` is for. */
  previewed?: string;
}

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

interface PreviewProps {
  proposal: Proposal;
  onKeep(text: string): void;
  close(): void;
}

function Preview({ proposal: { reason, request, removal, keep, previewed }, onKeep, close }: PreviewProps): VNode {
  const {
    removed: { length },
    mends = [],
    note,
  } = removal;
  const isChange = length + mends.length > 0;
  const valid = keep === undefined || /^\d+$/.test(keep);
  // Only what the preview shows may go, and that follows the typing a moment later.
  const confirm = (): void => {
    if (valid && isChange && keep === previewed) void request(false).then((done) => done && close());
  };
  return (
    <div
      class="preview column"
      role="dialog"
      aria-label="Remove messages"
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      {keep !== undefined && (
        <div class="line keep">
          Keep the last{" "}
          <TextInput
            label="Messages to keep"
            value={keep}
            offer={0}
            onInput={onKeep}
            onKeyDown={submitOnEnter(confirm, true)}
            elementRef={focusOnMount}
          />
        </div>
      )}
      <p>{valid ? reason : "Enter a whole number."}</p>
      {valid && note && <p>{visible(note)}</p>}
      <div class="preview-list">
        {valid && <Paged items={removal.messages}>{(message) => <Brief message={message} change="removed" />}</Paged>}
        {valid && mends.map((mend) => <p key={mend}>{visible(mend)}</p>)}
        {valid && !isChange && <p class="muted">There is nothing to remove.</p>}
      </div>
      <div class="buttons">
        {valid && isChange && (
          <Button elementRef={keep === undefined ? focusOnMount : undefined} onClick={confirm}>
            {mends.length > 0 ? "Repair" : `Remove ${counted(length, "Message")}`}
          </Button>
        )}
        <Button secondary onClick={close}>
          Cancel
        </Button>
      </div>
    </div>
  );
}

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
      const removal = await next.request(true);
      if (removal && !isStale())
        setProposal((now) => ({ ...next, removal, previewed: next.keep, keep: next.keep && (now?.keep ?? next.keep) }));
    }),
  );

  async function removeMessages(ids: string[], checkpointId: string): Promise<void> {
    const request: Request = (preview) => act("langgraph/removeMessages", { ids, checkpointId, key, preview });
    const removal = await request(true);
    if (!removal) return;
    const more = removal.removed.length > ids.length;
    if (!more && !selection) await request(false);
    else setProposal({ reason: more ? PAIRED : "These messages will go.", request, removal });
  }

  function trim(keep: string): void {
    setProposal((now) => now && { ...now, keep });
    if (!/^\d+$/.test(keep)) return;
    const request: Request = (preview) =>
      act("langgraph/trimMessages", { keep: Number(keep), checkpointId, key, preview });
    propose({ reason: "Leading system messages stay too.", request, keep });
  }

  const offer = (reason: string, name: "langgraph/clearMessages" | "langgraph/repairMessages") => (): void =>
    propose({ reason, request: (preview) => act(name, { checkpointId, key, preview }) });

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
    panel: proposal ? <Preview proposal={proposal} onKeep={trim} close={close} /> : selectionBar,
  };
}
