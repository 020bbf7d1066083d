/** Which snapshot the view shows: its thread, its checkpoint and the nodes that come next. */
import type { ComponentChildren, VNode } from "preact";
import type { Status } from "../../src/protocol/client/status";
import type { Overview } from "../../src/protocol/client/views";
import { nodeList, shortId, visible } from "../shared/format";
import { act } from "../shared/host";
import { isInThePast } from "../shared/session";

function Id({ id, name }: { id: string; name: string }): VNode {
  return (
    <button
      class="id clip"
      title={`${id}\nClick to copy the ${name} ID`}
      onClick={() => void act("editor/copy", { text: id })}
    >
      {shortId(id)}
    </button>
  );
}

/** A namespace is `node:taskId|node:taskId`. */
function subgraphOf(namespace: string): string {
  return namespace
    .split("|")
    .filter((part) => part.includes(":"))
    .map((part) => part.slice(0, part.lastIndexOf(":")))
    .join("/");
}

export function Snapshot({
  status,
  overview,
  children,
}: {
  status: Status;
  overview: Overview;
  children?: ComponentChildren;
}): VNode {
  const { threadId, checkpointId, step, next, namespace } = overview;
  const title = status.threadName ?? status.threadPreview;
  return (
    <dl class="snapshot" aria-label="Snapshot">
      <dt>Thread</dt>
      <dd>
        <Id id={threadId} name="thread" />
        {title && (
          <span class="muted clip grow" title={visible(title)}>
            {visible(title)}
          </span>
        )}
        {status.importedFrom && (
          <span class="muted" title={`Imported from ${status.importedFrom}`}>
            imported
          </span>
        )}
      </dd>
      <dt>Checkpoint</dt>
      <dd>
        {checkpointId === null ? <span class="muted">none yet</span> : <Id id={checkpointId} name="checkpoint" />}
        {step !== null && <span class="muted">step {step}</span>}
        {isInThePast.value && (
          <span class="muted" title="Running from here starts a new branch">
            · past
          </span>
        )}
      </dd>
      <dt>Next</dt>
      <dd>
        <span class={next.length > 0 ? "clip" : "muted"} title={nodeList(next)}>
          {nodeList(next) || "none"}
        </span>
        {namespace && <span class="muted clip">in {visible(subgraphOf(namespace))}</span>}
      </dd>
      {children}
    </dl>
  );
}
