/** The Usage tab: tokens by node and for the thread, and how the conversation has grown. */
import type { VNode } from "preact";
import type { UsageReport } from "../../src/protocol/client/calls";
import { counted, number } from "../../src/protocol/counted";
import { Loaded } from "../shared/feedback";
import { nodeLabel } from "../shared/format";
import { useRequest } from "../shared/use-request";
import { Plot } from "./plot";

function row(name: string, calls: number, usage: UsageReport["total"]): VNode {
  return (
    <tr>
      <th scope="row" class="clip" title={name}>
        {name}
      </th>
      {[calls, usage.input_tokens, usage.output_tokens, usage.total_tokens].map((figure) => (
        <td>{number(figure)}</td>
      ))}
    </tr>
  );
}

function Tokens({ report: { byNode, total, unreportedCalls, savedTokens } }: { report: UsageReport }): VNode {
  const calls = byNode.reduce((sum, node) => sum + node.calls, 0);
  return (
    <>
      {byNode.length === 0 ? (
        <p class="muted">No model has reported usage on this thread.</p>
      ) : (
        <>
          <table class="usage">
            <thead>
              <tr>
                {["Node", "Calls", "In", "Out", "Total"].map((heading) => (
                  <th scope="col">{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>{byNode.map((node) => row(nodeLabel(node.path), node.calls, node.usage))}</tbody>
            <tfoot>{row("Thread", calls, total)}</tfoot>
          </table>
          <p class="muted small note">As the provider reported them, over every branch.</p>
        </>
      )}
      {unreportedCalls > 0 && <p class="muted small note">{counted(unreportedCalls, "call")} reported no usage.</p>}
      {savedTokens > 0 && <p class="muted small note">Reused replies saved {counted(savedTokens, "token")}.</p>}
    </>
  );
}

function History({ history }: Pick<UsageReport, "history">): VNode {
  if (history.length < 2 || history.every(({ messages }) => messages === 0)) {
    return <p class="muted">A plot appears once the state has held messages for two steps.</p>;
  }
  return (
    <>
      <Plot title="Messages" points={history.map(({ step, messages }) => ({ step, value: messages }))} />
      <Plot
        title="Tokens (estimate)"
        points={history.map(({ step, estimatedTokens }) => ({ step, value: estimatedTokens }))}
      />
      <p class="muted small note">Along the cursor's branch. The estimate counts a token for four characters.</p>
    </>
  );
}

export function Usage({ checkpointId }: { checkpointId: string }): VNode {
  return (
    <Loaded answer={useRequest("langgraph/usage", {}, checkpointId)} what="the usage">
      {(report) => (
        <>
          <section aria-label="Tokens">
            <header class="line">
              <h2>Tokens</h2>
            </header>
            <Tokens report={report} />
          </section>
          <section aria-label="Size of the history">
            <header class="line">
              <h2>Size of the history</h2>
            </header>
            <History history={report.history} />
          </section>
        </>
      )}
    </Loaded>
  );
}
