/** Who wrote a value or a message, with a way to go there. */
import type { VNode } from "preact";
import { START } from "../../src/protocol/names";
import type { RequestInput, ResponseBodies } from "../../src/protocol/client/requests";
import { LinkButton } from "../shared/controls";
import { Loaded, Notice } from "../shared/feedback";
import { nodeList } from "../shared/format";
import { act } from "../shared/host";
import { Revealed } from "../shared/revealed";
import { status } from "../shared/session";
import { useRequest } from "../shared/use-request";

function authorOf({ nodes, source }: ResponseBodies["langgraph/origin"]): string {
  return nodeList(nodes.filter((node) => node !== START)) || (source === "update" ? "an edit" : "the input");
}

export function Origin({ of, close }: { of: RequestInput<"langgraph/origin">; close(): void }): VNode {
  return (
    <Loaded answer={useRequest("langgraph/origin", of)} what="its origin">
      {(origin) => (
        <Revealed>
          <Notice kind="info" icon="history" onDismiss={close}>
            <p>
              Written by <strong>{authorOf(origin)}</strong> at step {origin.step}.{" "}
              {origin.checkpointId !== of.checkpointId && (
                <LinkButton
                  onClick={() =>
                    void act("langgraph/rewind", { stopId: status.value?.stopId, checkpointId: origin.checkpointId })
                  }
                >
                  Go there
                </LinkButton>
              )}
            </p>
          </Notice>
        </Revealed>
      )}
    </Loaded>
  );
}
