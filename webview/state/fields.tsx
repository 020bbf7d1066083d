/** The Fields tab: every key of the state, the pending step's tasks, and the long-term store. */
import type { VNode } from "preact";
import type { Overview } from "../../src/protocol/client/views";
import { Disclosure, Paged, ToolButton } from "../shared/controls";
import { act } from "../shared/host";
import { running } from "../shared/session";
import { Reply, repliesAfter } from "./messages/replies";
import { StateRow } from "./state-tree";
import { Store } from "./store";
import { Tasks } from "./tasks";
import { TurnSettings } from "./turn-settings";

export function Fields({ overview, checkpointId }: { overview: Overview; checkpointId: string }): VNode {
  const { keys, tasks } = overview;
  return (
    <>
      <section aria-label="Values">
        <header class="line">
          <h2 class="grow">Values</h2>
          <ToolButton
            icon="json"
            label="Edit the state in a JSON tab"
            disabled={running.value}
            onClick={() => void act("editor/editJson", { checkpointId, path: [] })}
          />
        </header>
        {keys.length === 0 && <p class="muted">No key has a value yet. Step to apply the input.</p>}
        <Paged items={keys}>
          {(row) => <StateRow key={row.key} row={row} checkpointId={checkpointId} path={[row.key]} />}
        </Paged>
      </section>
      {tasks.length > 0 && (
        <section aria-label="Next step">
          <header class="line">
            <h2>Next step</h2>
          </header>
          <Tasks tasks={tasks} step={{ checkpointId, pending: true }} />
          {repliesAfter(checkpointId).map((reply) => (
            <Reply key={reply.callId} reply={reply} />
          ))}
        </section>
      )}
      <TurnSettings checkpointId={checkpointId} />
      <section aria-label="Long-term store">
        <Disclosure class="flush" title={<h2>Long-term store</h2>}>
          <Store checkpointId={checkpointId} />
        </Disclosure>
      </section>
    </>
  );
}
