/** The `context` and `configurable` that go with a turn. */
import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GivenSettings } from "../../../src/protocol/client/settings";
import type { InputForm } from "../../../src/protocol/client/turns";
import { isTypedObject } from "../../shared/json";
import "./composer.css";
import { draftOf, valueOf, type Draft, type Subject } from "./draft";
import { DraftEditor } from "./draft-editor";
import { EntriesLine } from "./entries-line";
import { FormatTabs } from "./format-tabs";
import { useSettingSets } from "./setting-sets";

export const SETTINGS = ["context", "configurable"] as const;
type Setting = (typeof SETTINGS)[number];

type SettingsForm = Pick<InputForm, Setting | "contextSchema" | "contextDefaults">;

export interface RunSettings {
  form: SettingsForm;
  /** Only those that the user has touched. The others show what the form offers. */
  drafts: Partial<Record<Setting, Draft>>;
  change(setting: Setting, draft: Draft): void;
  /** Shows the parts that a named set has. */
  fill(set: GivenSettings): void;
  /** The settings as they are shown. Throws an error for the user if one cannot be read. */
  read(): GivenSettings;
}

function subjectOf(setting: Setting, form: SettingsForm): Subject {
  return { name: `"${setting}"`, schema: setting === "context" ? form.contextSchema : undefined };
}

export function draftsOf(set: GivenSettings, form: SettingsForm): RunSettings["drafts"] {
  const given = SETTINGS.filter((setting) => set[setting]);
  return Object.fromEntries(given.map((setting) => [setting, draftOf(set[setting], subjectOf(setting, form))]));
}

export function useRunSettings(form: SettingsForm, kept: Signal<RunSettings["drafts"]>): RunSettings {
  const drafts = kept.value;
  const lastRead = useRef<RunSettings["drafts"]>(null);
  // What has been sent gives way to the settings of the next place, which an edit may have changed.
  useLayoutEffect(() => {
    if (drafts === lastRead.current) kept.value = {};
  }, [JSON.stringify([form.context, form.configurable])]);

  function read(): GivenSettings {
    lastRead.current = drafts;
    const values: GivenSettings = {};
    for (const setting of SETTINGS) {
      const draft = drafts[setting];
      const value = draft ? (valueOf(draft, subjectOf(setting, form)) ?? {}) : form[setting];
      if (value === undefined) continue;
      if (!isTypedObject(value)) throw new Error(`"${setting}" must be a JSON object, such as {"user_id": "7"}.`);
      values[setting] = value;
    }
    // The form shows the schema's defaults, which LangGraph applies only to a context that is given.
    const { contextSchema, contextDefaults = {}, context } = form;
    if (Object.keys(contextDefaults).length > 0) values.context = { ...contextDefaults, ...values.context };
    if (isTypedObject(contextSchema) && !contextSchema.required && context === undefined) values.context ??= {};
    return values;
  }
  return {
    form,
    drafts,
    read,
    change: (setting, draft) => (kept.value = { ...kept.peek(), [setting]: draft }),
    fill: (set) => (kept.value = { ...kept.peek(), ...draftsOf(set, form) }),
  };
}

/** Settings that the user did not write, such as those of a script's own call, do not go with a turn unseen. */
export function SettingsSummary({ settings, show }: { settings: RunSettings; show(): void }): VNode | null {
  const entries = SETTINGS.flatMap((setting) =>
    settings.drafts[setting] ? [] : Object.entries(settings.form[setting] ?? {}),
  );
  if (entries.length === 0) return null;
  return <EntriesLine lead="Runs with" entries={entries} action="Change" onClick={show} />;
}

export function RunSettingsEditor({ settings, send }: { settings: RunSettings; send(): void }): VNode {
  const { form, drafts, change } = settings;
  const sets = useSettingSets({ read: settings.read, choose: settings.fill });
  return (
    <>
      {sets.problems}
      <div class="run-settings">
        {SETTINGS.map((setting) => {
          const subject = subjectOf(setting, form);
          const draft = drafts[setting] ?? draftOf(form[setting], subject);
          return (
            <div key={setting} class="column">
              <div class="line">
                <strong class="small grow">{setting}</strong>
                <FormatTabs
                  label={`Format of ${setting}`}
                  draft={draft}
                  subject={subject}
                  example={form[setting]}
                  onChange={(next) => change(setting, next)}
                />
                {setting === "context" && sets.button}
              </div>
              <DraftEditor
                label={setting}
                placeholder="{}"
                draft={draft}
                onChange={(next) => change(setting, next)}
                submit={send}
              />
            </div>
          );
        })}
      </div>
    </>
  );
}
