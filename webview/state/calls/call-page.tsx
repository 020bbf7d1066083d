/** One model call over a tab's content, as a message's menu or a later call leads to it. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Notice } from "../../shared/feedback";
import { focusWithinPage } from "../../shared/toolkit";
import { Page } from "../pages";
import { TryCall } from "../tries/try-call";
import { ModelCall } from "./model-call";
import { openedCall, type OpenedCall } from "./opened";

function OpenPage({ note, isTried, ...call }: OpenedCall): VNode {
  const element = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement);
  useLayoutEffect(() => focusWithinPage(element.current!.querySelector("button")), [call.callId, isTried]);
  const close = (): void => {
    openedCall.value = undefined;
    // It is hidden until the page has gone.
    requestAnimationFrame(() => focusWithinPage(opener.current));
  };
  return (
    <div class="call-page" ref={element}>
      <Page title={isTried ? "Try the call" : "What the model saw"} close={close}>
        {note && <Notice kind="info">{note}</Notice>}
        {isTried ? <TryCall {...call} /> : <ModelCall {...call} isAlone />}
      </Page>
    </div>
  );
}

export function CallPage(): VNode | null {
  return openedCall.value ? <OpenPage {...openedCall.value} /> : null;
}
