/** The graph panel: toolbar, diagram, timeline and composer. */
import type { VNode } from "preact";
import type { Status } from "../../src/protocol/client/status";
import { startView } from "../shared/start-view";
import { ApplicationBar } from "./application/application-bar";
import { FirstCall } from "./application/first-call";
import { Attention } from "./attention/attention";
import { Composer } from "./composer/composer";
import { DiagramPane } from "./diagram/diagram-pane";
import "./panel.css";
import { Splitter, timelineShare } from "./splitter";
import { stepAt } from "./timeline/outline";
import { Timeline } from "./timeline/timeline";
import { useHistory } from "./timeline/use-history";
import { Toolbar } from "./toolbar";
import { useStop } from "./use-stop";

function GraphPanel({ status }: { status: Status }): VNode {
  const history = useHistory(status);
  const cursor = history.outline && stepAt(history.outline, status.cursorId);
  const overview = useStop(status);
  return (
    <>
      <Toolbar status={status} cursor={cursor} />
      <main class="panes" style={{ "--timeline-share": `${timelineShare.value}%` }}>
        <div class="graph-column">
          <DiagramPane status={status} cursor={cursor} />
          <Attention status={status} overview={overview} />
        </div>
        <Splitter />
        <Timeline key={status.threadId} history={history} />
      </main>
      {status.application ? (
        <ApplicationBar status={status} application={status.application} />
      ) : (
        <Composer status={status} overview={overview} />
      )}
    </>
  );
}

startView(({ status }) =>
  status.application && !status.graph.key ? (
    <FirstCall status={status} application={status.application} />
  ) : (
    <GraphPanel status={status} />
  ),
);
