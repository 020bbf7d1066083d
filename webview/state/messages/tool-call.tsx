/** A tool call in an AI message: its name, id, arguments and result. */
import type { VNode } from "preact";
import type { ToolCallView, ValuePath } from "../../../src/protocol/client/views";
import { ByHandMark } from "../../shared/by-hand";
import { CallBreakpointMenu } from "../../shared/call-breakpoints";
import { Icon, LinkButton, ToolButton } from "../../shared/controls";
import { visible } from "../../shared/format";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { running } from "../../shared/session";
import { Editor, isEditing, startEditingAt } from "../editing";
import "./tool-call.css";
import { contentLine } from "./parts";

interface ToolCallProps {
  call: ToolCallView;
  checkpointId: string;
  /** Of its message. */
  path: ValuePath;
  /** Names its editor. */
  place: string;
}

export function ToolCall({ call, checkpointId, path, place }: ToolCallProps): VNode {
  const { id, name, args, argsPath, error, result, byHand } = call;
  const edit = (): void => void startEditingAt(place, { checkpointId, path: [...path, ...argsPath] }, true);
  return (
    <div class="tool-call" role="group" aria-label={`Call of ${name}`} data-invalid={error !== undefined}>
      <div class="line">
        <strong class="tool-name clip">{visible(name)}</strong>
        <span class="muted small clip grow" title={id}>
          {visible(id)}
        </span>
        {byHand && <ByHandMark byHand={byHand} />}
        <span class="hover-actions">
          <CallBreakpointMenu kind="tool" name={name} />
          <ToolButton icon="edit" label={`Edit the arguments of ${name}`} disabled={running.value} onClick={edit} />
        </span>
      </div>
      {!isEditing(place) && JSON.stringify(args) !== "{}" && <JsonTree value={args} />}
      <Editor place={place} label={`Arguments of ${name}`} />
      {error !== undefined && (
        <div class="invalid-call small">
          <p class="line">
            <Icon name="error" /> <strong>Malformed arguments</strong>
            {!isEditing(place) && !running.value && <LinkButton onClick={edit}>Mend</LinkButton>}
          </p>
          <LongText text={error} start={200} />
        </div>
      )}
      <div class="tool-result line muted small">
        <Icon name={result?.failed ? "error" : "arrow-small-right"} label={result?.failed ? "Failed" : "Result"} />
        <span class="clip">
          {result ? contentLine(result.content) : error === undefined ? "No result yet" : "No tool can run it"}
        </span>
      </div>
    </div>
  );
}
