/** The `context` and `configurable` that go with a turn. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { JsonObject } from "../../../src/protocol/values";
import type { InputForm } from "../../../src/protocol/client/views";
import { Tabs } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { isObject } from "../../shared/json";
import { useSubmit } from "../../shared/use-submit";
import { convert, draftOf, formatsOf, valueOf, type Draft, type Subject } from "./draft";
import { DraftEditor } from "./draft-editor";

const SETTINGS = ["context", "configurable"] as const;
type Setting = (typeof SETTINGS)[number];

export interface RunSettings {
  form: InputForm;
  /** Only those that the user has touched. The others stay as they were launched. */
  drafts: Partial<Record<Setting, Draft>>;
  change(setting: Setting, draft: Draft): void;
  /** Throws an error for the user if one cannot be read. */
  read(): Partial<Record<Setting, JsonObject>>;
}

function subjectOf(setting: Setting, form: InputForm): Subject {
  return { name: `"${setting}"`, schema: setting === "context" ? form.contextSchema : undefined };
}

export function useRunSettings(form: InputForm): RunSettings {
  const [drafts, setDrafts] = useState<RunSettings["drafts"]>({});
  function read(): Partial<Record<Setting, JsonObject>> {
    const values: Partial<Record<Setting, JsonObject>> = {};
    for (const setting of SETTINGS) {
      const draft = drafts[setting];
      if (!draft) continue;
      const value = valueOf(draft, subjectOf(setting, form)) ?? {};
      if (!isObject(value)) throw new Error(`"${setting}" must be a JSON object, such as {"user_id": "7"}.`);
      values[setting] = value;
    }
    // The form shows the schema's defaults, which LangGraph applies only to a context that is given.
    const { contextSchema, context } = form;
    if (isObject(contextSchema) && !contextSchema.required && context === undefined) values.context ??= {};
    return values;
  }
  return { form, drafts, read, change: (setting, draft) => setDrafts({ ...drafts, [setting]: draft }) };
}

export function RunSettingsEditor({ settings, send }: { settings: RunSettings; send(): void }): VNode {
  const { form, drafts, change } = settings;
  const { problem, submit } = useSubmit();
  return (
    <>
      <div class="run-settings">
        {SETTINGS.map((setting) => {
          const subject = subjectOf(setting, form);
          const draft = drafts[setting] ?? draftOf(form[setting], subject);
          return (
            <div key={setting} class="column">
              <div class="line">
                <strong class="small grow">{setting}</strong>
                <Tabs
                  label={`Format of ${setting}`}
                  tabs={formatsOf(draft, subject, form[setting])}
                  selected={draft.format}
                  onSelect={(format) => submit(() => change(setting, convert(draft, format, subject)))}
                />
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
      <Problem>{problem}</Problem>
    </>
  );
}
