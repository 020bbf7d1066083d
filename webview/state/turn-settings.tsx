/** The `context` and `configurable` in force at the cursor, which can be changed from there on. */
import { computed, signal, type Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GivenSettings, SettingsView } from "../../src/protocol/client/settings";
import {
  draftsOf,
  RunSettingsEditor,
  SETTINGS,
  useRunSettings,
  type RunSettings,
} from "../graph/composer/run-settings";
import { useSettingSets } from "../graph/composer/setting-sets";
import { LinkButton, ToolButton } from "../shared/controls";
import { Loaded, Problem } from "../shared/feedback";
import { oneLine } from "../shared/format";
import { act, call, isMovedOn } from "../shared/host";
import { running, status } from "../shared/session";
import { Button, focusOnMount, focusWithinPage } from "../shared/toolkit";
import { useRequest } from "../shared/use-request";
import { useSubmit } from "../shared/use-submit";
import { KeyChanges } from "./key-changes";
import { Part } from "./tasks";

/** The line above the tabs was clicked, and the section is to come into view. */
const isWanted = signal(false);

/** As they were when the editor opened. A save names that checkpoint, and is refused at any other. */
interface Editing {
  checkpointId: string;
  view: SettingsView;
  drafts: Signal<RunSettings["drafts"]>;
}

/** It outlasts a look at another tab. */
const opened = signal<Editing>();
computed(() => status.value?.threadId).subscribe(() => (opened.value = undefined));

function SettingsEditor({ checkpointId, view, drafts, close }: Editing & { close(): void }): VNode {
  const settings = useRunSettings(view, drafts);
  const { problem, submit } = useSubmit();
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    element.current!.scrollIntoView({ block: "nearest" });
    focusOnMount(element.current!.querySelector("vscode-text-area, select"));
  }, []);
  const save = (): void =>
    submit(async () => {
      await call("langgraph/configure", { checkpointId, configurable: {}, ...settings.read() }).catch(
        (error: unknown) => {
          throw isMovedOn(error) ? new Error("Nothing was saved, as another checkpoint is selected.") : error;
        },
      );
      close();
    });
  return (
    <div class="editor column" ref={element} onKeyDown={(event) => event.key === "Escape" && close()}>
      <RunSettingsEditor settings={settings} send={save} />
      <Problem>{problem}</Problem>
      <div class="buttons">
        <Button disabled={running.value} title="Save as a new checkpoint (Ctrl+Enter)" onClick={save}>
          Save
        </Button>
        <Button secondary onClick={close}>
          Cancel
        </Button>
        <span class="muted small">They hold from here on.</span>
      </div>
    </div>
  );
}

function InForce({ view, checkpointId }: { view: SettingsView; checkpointId: string }): VNode {
  const parts = SETTINGS.filter((part) => Object.keys(view[part] ?? {}).length > 0);
  const { changedAt } = view;
  const goThere = (): void =>
    void act("langgraph/rewind", { stopId: status.value?.stopId, checkpointId: changedAt!.checkpointId });
  return (
    <>
      {parts.length === 0 && <p class="muted">This turn has no context and no configurable.</p>}
      {parts.map((part) => (
        <Part key={part} title={part} value={view[part]!} />
      ))}
      {changedAt && changedAt.checkpointId !== checkpointId && (
        <p class="muted small note">
          Changed by <LinkButton onClick={goThere}>an edit at step {changedAt.step}</LinkButton>.
        </p>
      )}
    </>
  );
}

export function TurnSettings({ checkpointId }: { checkpointId: string }): VNode {
  const answer = useRequest("langgraph/settings", { checkpointId, spelled: true }, status.value?.stopId);
  const editing = opened.value;
  const header = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!isWanted.value || !answer.body) return;
    isWanted.value = false;
    header.current!.parentElement!.scrollIntoView({ block: "nearest" });
    focusWithinPage(header.current!.querySelector("button"));
  }, [isWanted.value, answer.body]);
  const start = (chosen: GivenSettings = {}): void => {
    const { body: view, input } = answer;
    opened.value = view && { checkpointId: input!.checkpointId!, view, drafts: signal(draftsOf(chosen, view)) };
  };
  const { context, configurable } = answer.body ?? {};
  const sets = useSettingSets({ read: () => ({ context, configurable }), choose: start });
  const close = (): void => {
    opened.value = undefined;
    focusWithinPage(header.current?.querySelector("button"));
  };
  return (
    <section aria-label="Settings">
      <header class="line" ref={header}>
        <h2 class="grow">Settings</h2>
        <ToolButton
          icon="edit"
          label="Change the settings from here on"
          disabled={running.value || editing !== undefined}
          onClick={() => start()}
        />
        {!editing && sets.button}
      </header>
      {editing ? (
        <SettingsEditor {...editing} close={close} />
      ) : (
        <Loaded answer={answer} what="the settings">
          {(view) => (
            <>
              {sets.problems}
              <InForce view={view} checkpointId={checkpointId} />
            </>
          )}
        </Loaded>
      )}
    </section>
  );
}

/** For the snapshot above the tabs. A turn without settings has no line. */
export function SettingsLine({ checkpointId, openFields }: { checkpointId: string; openFields(): void }): VNode | null {
  const { body } = useRequest("langgraph/settings", { checkpointId, spelled: true }, status.value?.stopId);
  const entries = SETTINGS.flatMap((part) => Object.entries(body?.[part] ?? {}));
  if (entries.length === 0) return null;
  // Python's server puts each setting in both parts.
  const texts = new Set(entries.map(([name, value]) => `${name}: ${oneLine(value, 40)}`));
  const text = oneLine([...texts].join(", "), 400);
  const show = (): void => {
    isWanted.value = true;
    openFields();
  };
  return (
    <>
      <dt>Settings</dt>
      <dd>
        <button class="id clip" title={`${text}\nClick to see or change them`} onClick={show}>
          {text}
        </button>
      </dd>
    </>
  );
}

/** For the Changes tab. */
export function SettingChanges({ checkpointId }: { checkpointId: string }): VNode | null {
  const { changes = [] } = useRequest("langgraph/settings", { checkpointId, spelled: true }).body ?? {};
  return changes.length > 0 ? <KeyChanges changes={changes} none="" /> : null;
}
