/** A tool call in an AI message: its name, id, arguments and result. */
import type { VNode } from "preact";
import type { ToolCallView, ValuePath } from "../../../src/protocol/client/views";
import { Icon, ToolButton } from "../../shared/controls";
import { visible } from "../../shared/format";
import { JsonTree } from "../../shared/json-tree";
import { running } from "../../shared/session";
import { Editor, isEditing, startEditingAt } from "../editing";
import { contentLine } from "./parts";

interface ToolCallProps {
  call: ToolCallView;
  checkpointId: string;
  /** Of its arguments. */
  path: ValuePath;
  /** Names its editor. */
  place: string;
}

export function ToolCall({ call: { id, name, args, result }, checkpointId, path, place }: ToolCallProps): VNode {
  return (
    <div class="tool-call" role="group" aria-label={`Call of ${name}`}>
      <div class="line">
        <strong class="tool-name clip">{visible(name)}</strong>
        <span class="muted small clip grow" title={id}>
          {visible(id)}
        </span>
        <span class="hover-actions">
          <ToolButton
            icon="edit"
            label={`Edit the arguments of ${name}`}
            disabled={running.value}
            onClick={() => void startEditingAt(place, { checkpointId, path }, true)}
          />
        </span>
      </div>
      {!isEditing(place) && JSON.stringify(args) !== "{}" && <JsonTree value={args} />}
      <Editor place={place} label={`Arguments of ${name}`} />
      <div class="tool-result line muted small">
        <Icon name={result?.failed ? "error" : "arrow-small-right"} label={result?.failed ? "Failed" : "Result"} />
        <span class="clip">{result ? contentLine(result.content) : "No result yet"}</span>
      </div>
    </div>
  );
}
