/** The state view in the side bar: the state at the cursor, and how it came about. */
import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Status } from "../../src/protocol/client/status";
import type { Overview } from "../../src/protocol/client/views";
import type { Comparison, NodeResult } from "../../src/protocol/webview/messages";
import { LinkButton, Tabs } from "../shared/controls";
import { Empty, Loaded, Notice } from "../shared/feedback";
import { act, onMessage, remembered } from "../shared/host";
import { cursorId, revision, running, status } from "../shared/session";
import { startView } from "../shared/start-view";
import { useRequest } from "../shared/use-request";
import { CallPage } from "./calls/call-page";
import { Calls } from "./calls/calls";
import { openedCall } from "./calls/opened";
import { Changes } from "./changes";
import { Fields } from "./fields";
import { Conversations } from "./messages/conversation";
import { ComparisonPage, NodeResultPage } from "./pages";
import { Snapshot } from "./snapshot";
import "./state.css";
import { SettingsLine } from "./turn-settings";
import { Usage } from "./usage";

const TABS = ["Messages", "Fields", "Changes", "Calls", "Usage"] as const;
type Tab = (typeof TABS)[number];

/** Another graph starts with its messages again. */
const choice = remembered<{ graph?: string; tab: Tab }>("choice", { tab: "Messages" });

/** A comparison or a lone node's result covers the tabs until it is closed, or there is another state to show. */
const page = signal<{ comparison: Comparison } | NodeResult>();
onMessage((message) => {
  if (message.kind === "compare" || message.kind === "nodeResult") page.value = message;
});
const shownPlace = computed(() => [status.value?.threadId, cursorId.value, running.value].join());
shownPlace.subscribe(() => (page.value = undefined));

function TabContent({ tab, overview }: { tab: Tab; overview: Overview }): VNode {
  const { checkpointId } = overview;
  if (checkpointId === null) {
    return <Empty>This thread has no state yet. Send an input from the graph panel to start it.</Empty>;
  }
  if (tab === "Messages") return <Conversations overview={overview} checkpointId={checkpointId} />;
  return (
    <div class="scroller" key={tab}>
      {tab === "Fields" && <Fields overview={overview} checkpointId={checkpointId} />}
      {tab === "Changes" && <Changes checkpointId={checkpointId} />}
      {tab === "Calls" && <Calls checkpointId={checkpointId} />}
      {tab === "Usage" && <Usage checkpointId={checkpointId} />}
    </div>
  );
}

function Inspector({ status, overview }: { status: Status; overview: Overview }): VNode {
  // The tab stays once it has appeared, so that scrubbing past the first message does not switch tabs.
  const chats = useRef(false);
  chats.current ||= overview.keys.some((key) => key.conversation);
  const tabs = TABS.filter((tab) => chats.current || tab !== "Messages");
  const graph = status.graph.key;
  const chosen = choice.value.graph === graph ? choice.value.tab : "Messages";
  const tab = tabs.includes(chosen) ? chosen : "Fields";
  const select = (next: Tab): void => {
    choice.value = { graph, tab: next };
    openedCall.value = undefined;
  };
  return (
    <>
      <Snapshot status={status} overview={overview}>
        {overview.checkpointId !== null && (
          <SettingsLine checkpointId={overview.checkpointId} openFields={() => select("Fields")} />
        )}
      </Snapshot>
      {overview.checkpointId !== null && <Tabs label="State" tabs={tabs} selected={tab} onSelect={select} />}
      <div class="tab-content" role="tabpanel" aria-label={tab}>
        <TabContent tab={tab} overview={overview} />
        <CallPage />
      </div>
      {status.canUndo && status.phase === "stopped" && (
        <div class="undo">
          <Notice
            kind="info"
            icon="edit"
            actions={
              <LinkButton
                onClick={() => void act("langgraph/undo", { checkpointId: overview.checkpointId ?? undefined })}
              >
                Undo
              </LinkButton>
            }
          >
            Saved as a new checkpoint.
          </Notice>
        </div>
      )}
    </>
  );
}

function StateView({ status }: { status: Status }): VNode {
  const overview = useRequest("langgraph/overview", { spelled: true }, revision.value);
  const shown = page.value;
  const close = (): void => void (page.value = undefined);
  if (shown && "comparison" in shown) return <ComparisonPage comparison={shown.comparison} close={close} />;
  if (shown) return <NodeResultPage result={shown} close={close} />;
  return (
    <Loaded answer={overview} what="the state">
      {(body) => <Inspector key={body.threadId} status={status} overview={body} />}
    </Loaded>
  );
}

startView(({ status }) =>
  status.graph.key ? (
    <StateView status={status} />
  ) : (
    <Empty>The state appears here once the application calls a graph.</Empty>
  ),
);
