/** The text box or the form in which a draft is written. */
import type { VNode } from "preact";
import { visible } from "../../shared/format";
import { TextInput } from "../../shared/toolkit";
import { submitOnEnter } from "../../shared/use-submit";
import type { Draft } from "./draft";
import type { Field } from "./form-fields";

function FieldInput({
  field,
  offer,
  onInput,
  submit,
}: {
  field: Field;
  offer?: number;
  onInput(text: string): void;
  submit(): void;
}): VNode {
  if (field.kind === "choice") {
    return (
      <select aria-label={field.name} value={field.text} onChange={(event) => onInput(event.currentTarget.value)}>
        <option value="">Not set</option>
        {field.choices.map((choice) => (
          <option value={choice}>{visible(choice)}</option>
        ))}
      </select>
    );
  }
  return (
    <TextInput
      label={field.name}
      placeholder={field.hint}
      rows={1}
      code={field.kind === "json"}
      value={field.text}
      offer={offer}
      onInput={onInput}
      onKeyDown={submitOnEnter(submit, field.kind !== "json")}
    />
  );
}

interface DraftEditorProps {
  label: string;
  placeholder: string;
  draft: Draft;
  /** As of `TextInput`. */
  offer?: number;
  onChange(draft: Draft): void;
  submit(): void;
}

export function DraftEditor({ label, placeholder, draft, offer, onChange, submit }: DraftEditorProps): VNode {
  if (draft.format !== "Form") {
    return (
      <TextInput
        key={label}
        label={label}
        placeholder={placeholder}
        rows={2}
        code={draft.format === "JSON"}
        value={draft.text}
        offer={offer}
        onInput={(text) => onChange({ ...draft, text })}
        onKeyDown={submitOnEnter(submit, draft.format === "Text")}
      />
    );
  }
  return (
    <div class="form" role="group" aria-label={label}>
      {draft.fields.map((field, index) => (
        <div key={field.name} class={`field ${field.kind}`} title={field.hint}>
          <span class="muted small clip" aria-hidden="true">
            {visible(field.name)}
          </span>
          <FieldInput
            field={field}
            offer={offer}
            submit={submit}
            onInput={(text) => onChange({ ...draft, fields: draft.fields.with(index, { ...field, text }) })}
          />
        </div>
      ))}
    </div>
  );
}
