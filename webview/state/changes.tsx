/** The Changes tab: what the step that made the checkpoint changed, and each node's own update. */
import type { VNode } from "preact";
import { START } from "../../src/protocol/names";
import { ToolButton } from "../shared/controls";
import { SourceLink } from "../shared/error-details";
import { Loaded, Notice } from "../shared/feedback";
import { visible } from "../shared/format";
import { act } from "../shared/host";
import { status } from "../shared/session";
import { useRequest } from "../shared/use-request";
import { KeyChanges } from "./key-changes";
import { Tasks } from "./tasks";
import { SettingChanges } from "./turn-settings";

function Findings({ checkpointId }: { checkpointId: string }): VNode {
  const findings = useRequest("langgraph/findings", {}, status.value?.tipId).body?.findings ?? [];
  return (
    <>
      {findings
        .filter((finding) => finding.checkpointId === checkpointId)
        .map(({ message, source }) => (
          <Notice key={message} kind="warning">
            {visible(message)}
            {source && <SourceLink source={source} />}
          </Notice>
        ))}
    </>
  );
}

export function Changes({ checkpointId }: { checkpointId: string }): VNode {
  return (
    <Loaded answer={useRequest("langgraph/changes", { checkpointId, detailed: true })} what="the changes">
      {({ changes, tasks }) => (
        <>
          <section aria-label="Changed by the last step">
            <header class="line">
              <h2 class="grow">Changed by the last step</h2>
              <ToolButton
                icon="git-compare"
                label="Compare With…"
                onClick={() => void act("editor/compareWith", { checkpointId })}
              />
            </header>
            <Findings checkpointId={checkpointId} />
            <SettingChanges checkpointId={checkpointId} />
            <KeyChanges changes={changes} none="The state did not change." />
          </section>
          {tasks.length > 0 && (
            <section aria-label="Updates by node">
              <header class="line">
                <h2 class="grow">Updates by node</h2>
                {tasks.some((task) => task.name !== START) && (
                  <ToolButton
                    icon="beaker"
                    label="Save as Test…"
                    onClick={() => void act("editor/saveAsTest", { checkpointId })}
                  />
                )}
              </header>
              <Tasks tasks={tasks} step={{ checkpointId }} />
            </section>
          )}
        </>
      )}
    </Loaded>
  );
}
