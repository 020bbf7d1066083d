/** What covers the tabs for a while: a comparison, or the update of a node that ran alone. */
import type { ComponentChildren, VNode } from "preact";
import type { Comparison, NodeResult } from "../../src/protocol/webview/messages";
import { Icon, ToolButton } from "../shared/controls";
import { Loaded } from "../shared/feedback";
import { nodeLabel, nodeList, visible } from "../shared/format";
import { act } from "../shared/host";
import { useRequest } from "../shared/use-request";
import { KeyChanges } from "./key-changes";
import { Part } from "./tasks";

interface PageProps {
  title: string;
  close(): void;
  children: ComponentChildren;
  action?: VNode;
}

export function Page({ title, close, children, action }: PageProps): VNode {
  return (
    <div class="scroller" onKeyDown={(event) => event.key === "Escape" && close()}>
      <section aria-label={title}>
        <header class="line">
          <h2 class="grow">{title}</h2>
          {action}
          <ToolButton icon="close" label="Back to the state" onClick={close} />
        </header>
        {children}
      </section>
    </div>
  );
}

export function ComparisonPage({ comparison, close }: { comparison: Comparison; close(): void }): VNode {
  const { from, to } = comparison;
  const openDiff = (): void => void act("editor/openDiff", comparison);
  return (
    <Page
      title="Comparison"
      close={close}
      action={<ToolButton icon="diff" label="Open in the Diff Editor" onClick={openDiff} />}
    >
      <p class="line">
        <Icon name="diff-removed" label="From" /> {visible(from.label)}
      </p>
      <p class="line">
        <Icon name="diff-added" label="To" /> {visible(to.label)}
      </p>
      <Loaded answer={useRequest("langgraph/compare", { from, to, detailed: true })} what="the comparison">
        {({ changes }) => <KeyChanges changes={changes} none="The two states are the same." />}
      </Loaded>
    </Page>
  );
}

export function NodeResultPage({
  result: { path, update, goto },
  close,
}: {
  result: NodeResult;
  close(): void;
}): VNode {
  return (
    <Page title="Node run alone" close={close}>
      <p>
        <strong>{nodeLabel(path)}</strong> ran on the cursor's state. The thread is untouched.
      </p>
      <Part title="Update" value={update} />
      {goto && <p>Its command leads to {nodeList(goto)}.</p>}
    </Page>
  );
}
