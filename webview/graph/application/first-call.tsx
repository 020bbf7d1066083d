/** The panel of an application that has called no graph yet: what it is doing, and how to hold a call. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ApplicationStatus } from "../../../src/protocol/client/application";
import type { Status } from "../../../src/protocol/client/status";
import { Icon, ToolButton } from "../../shared/controls";
import { visible } from "../../shared/format";
import { act } from "../../shared/host";
import { breakpoints } from "../../shared/session";
import { Button } from "../../shared/toolkit";
import { CommandLine, endText, restart } from "./application-bar";

function OutputTail({ text }: { text: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  return (
    <pre class="output-tail" ref={box} role="log" aria-label="Output" tabIndex={0}>
      {visible(text)}
    </pre>
  );
}

function Breakpoints(): VNode {
  const paths = [...new Set(breakpoints.value.filter(({ enabled }) => enabled).map(({ path }) => path))];
  if (paths.length === 0) return <p class="muted">A call runs through unless it meets a breakpoint.</p>;
  return (
    <div class="buttons" role="group" aria-label="Node breakpoints">
      <span class="muted">Calls will be held before</span>
      {paths.map((path) => (
        <span key={path} class="line">
          <code>{visible(path)}</code>
          <ToolButton
            icon="close"
            label={`Remove the breakpoint before ${path}`}
            onClick={() => void act("editor/toggleBreakpoint", { path })}
          />
        </span>
      ))}
    </div>
  );
}

export function FirstCall({ status, application }: { status: Status; application: ApplicationStatus }): VNode {
  const { exitCode, holdsNextCall } = application;
  const hasEnded = exitCode !== undefined;
  const waiting = status.heldInCode ? "Paused in code" : "Waiting for the application to call a graph";
  return (
    <>
      <main class="first-call column" aria-label="Before the first call">
        <h1 class="line" aria-live="polite">
          <Icon name={hasEnded ? "warning" : status.heldInCode ? "debug-pause" : "watch"} />
          {hasEnded ? `The application ${endText(application)}, and called no graph` : waiting}
        </h1>
        {!hasEnded && (
          <p>Use it as you always do: send it a request. The graph appears here as soon as it is called.</p>
        )}
        {status.output && <OutputTail text={status.output} />}
        {!hasEnded && <Breakpoints />}
        <div class="buttons">
          {hasEnded ? (
            <Button onClick={restart}>Run Again</Button>
          ) : (
            <Button disabled={holdsNextCall} onClick={() => void act("editor/debug", { action: "pause" })}>
              {holdsNextCall ? "The First Call Will Be Held" : "Hold the First Call"}
            </Button>
          )}
          <Button secondary onClick={() => void act(hasEnded ? "editor/debugApplication" : "editor/addBreakpoint", {})}>
            {hasEnded ? "Choose Another Command…" : "Add Node Breakpoint…"}
          </Button>
          <Button secondary onClick={() => void act("editor/debug", { action: "stop" })}>
            Stop
          </Button>
        </div>
      </main>
      <section class="application column" aria-label="Application">
        <CommandLine application={application} />
      </section>
    </>
  );
}
