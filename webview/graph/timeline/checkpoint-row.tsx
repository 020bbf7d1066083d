/** One checkpoint in the timeline: what made it, what changed, and what can be done with it. */
import type { VNode } from "preact";
import { START } from "../../../src/protocol/names";
import type { HistoryEntry } from "../../../src/protocol/client/views";
import { classes, Icon, ToolButton } from "../../shared/controls";
import { counted, duration, nodeList, number, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { MenuButton, type MenuItems } from "../../shared/menu";
import { running } from "../../shared/session";
import type { TimelineRow } from "./branch-layout";
import { Rails } from "./rails";

function titleOf({ source, forced, nodes }: HistoryEntry): string {
  if (source === "input") return "input";
  if (source === "update") return forced ? "route" : "edit";
  return nodeList(nodes) || "start";
}

function actionsOf({ id: checkpointId, nodes }: HistoryEntry): MenuItems {
  return [
    { label: "Compare With…", run: () => act("editor/compareWith", { checkpointId }) },
    nodes.some((node) => node !== START) && {
      label: "Save as Test…",
      run: () => act("editor/saveAsTest", { checkpointId }),
    },
    { label: "Copy Checkpoint ID", run: () => act("editor/copy", { text: checkpointId }) },
  ];
}

function Marks({ entry: { findings, forced, reused, next } }: { entry: HistoryEntry }): VNode {
  return (
    <>
      {findings.length > 0 && (
        <Icon name="warning" label={visible(findings.map(({ message }) => message).join("\n"))} />
      )}
      {forced && (
        <span class="mark" title={`You chose what runs next: ${nodeList(next) || "end"}`}>
          forced
        </span>
      )}
      {reused && (
        <span class="mark" title={`${counted(reused.replies, "model call")} answered from the record`}>
          reused{reused.tokens > 0 && ` · ${number(reused.tokens)} saved`}
        </span>
      )}
    </>
  );
}

interface CheckpointRowProps {
  row: TimelineRow;
  index: number;
  top: number;
  selected: boolean;
  /** It is the cursor, or led to it. */
  onBranch: boolean;
  rewind(): void;
}

export function CheckpointRow({ row, index, top, selected, onBranch, rewind }: CheckpointRowProps): VNode {
  const { entry } = row;
  const title = titleOf(entry);
  const graphPath = entry.graphPath && `${visible(entry.graphPath)}/`;
  const name = `step ${entry.step}, ${graphPath}${title}`;
  const tabIndex = selected ? 0 : -1;
  return (
    <div
      id={`checkpoint-${index}`}
      class={classes("checkpoint", onBranch && "on-branch")}
      role="row"
      aria-rowindex={index + 1}
      aria-selected={selected}
      style={{ top: `${top}px` }}
      onClick={rewind}
    >
      <div class="line grow" role="gridcell" title={`Step ${entry.step}: ${visible(entry.summary)}`}>
        <Rails row={row} />
        <span class="checkpoint-title clip">
          {graphPath && <span class="muted">{graphPath}</span>}
          {title}
        </span>
        <span class="summary muted small clip grow">{visible(entry.summary)}</span>
        <Marks entry={entry} />
        {!!entry.tokens && <span class="figure">{counted(entry.tokens, "token")}</span>}
        {entry.durationMs !== undefined && <span class="figure">{duration(entry.durationMs)}</span>}
      </div>
      <div class="row-actions" role="gridcell">
        <MenuButton class="more" label={`More actions for ${name}`} tabIndex={tabIndex} items={actionsOf(entry)} />
        <ToolButton
          icon="discard"
          label={`Rewind to ${name}`}
          title="Rewind to here. Nothing runs until you step or continue."
          tabIndex={tabIndex}
          disabled={running.value}
          onClick={rewind}
        />
      </div>
    </div>
  );
}
