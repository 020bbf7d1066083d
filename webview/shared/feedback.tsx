/** How a view says that it is empty, loading or in trouble. */
import type { ComponentChildren, VNode } from "preact";
import type { RequestName, ResponseBodies } from "../../src/protocol/client/requests";
import { Icon, LinkButton, ToolButton } from "./controls";
import { Spinner } from "./toolkit";
import type { Answer } from "./use-request";

interface NoticeProps {
  kind: "info" | "warning" | "error";
  icon?: string;
  children: ComponentChildren;
  /** Names it as a region, for a notice that holds controls. */
  label?: string;
  actions?: ComponentChildren;
  onDismiss?(): void;
}

export function Notice({ kind, icon, children, label, actions, onDismiss }: NoticeProps): VNode {
  return (
    <section
      class={`notice ${kind}`}
      role={label ? "region" : kind === "error" ? "alert" : "status"}
      aria-label={label}
    >
      <Icon name={icon ?? kind} />
      <div class="notice-body">{children}</div>
      {actions && <div class="buttons">{actions}</div>}
      {onDismiss && <ToolButton icon="close" label="Dismiss" onClick={onDismiss} />}
    </section>
  );
}

export function Problem({ children }: { children: string | undefined }): VNode | null {
  if (!children) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="error" /> {children}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <div class="empty">{children}</div>;
}

export function Loading({ children }: { children: string }): VNode {
  return (
    <div class="empty loading" role="status">
      <Spinner /> {children}
    </div>
  );
}

interface LoadedProps<Name extends RequestName> {
  answer: Answer<Name>;
  /** As in "the timeline". */
  what: string;
  children(body: ResponseBodies[Name]): ComponentChildren;
}

export function Loaded<Name extends RequestName>({ answer, what, children }: LoadedProps<Name>): VNode {
  if (answer.body) return <>{children(answer.body)}</>;
  if (!answer.error) return <Loading>{`Loading ${what}…`}</Loading>;
  return (
    <Notice kind="error">
      <p>
        Could not load {what}. {answer.error}
      </p>
      <LinkButton onClick={answer.retry}>Try again</LinkButton>
    </Notice>
  );
}
