/** The tabs that change a draft's format. */
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Json } from "../../../src/protocol/values";
import { Tabs } from "../../shared/controls";
import { convert, formatsOf, type Draft, type Format, type Subject } from "./draft";

interface FormatTabsProps {
  label: string;
  draft: Draft;
  subject: Subject;
  example: Json | undefined;
  onChange(draft: Draft): void;
}

export function FormatTabs({ label, draft, subject, example, onChange }: FormatTabsProps): VNode {
  // Not every format holds every value, so until the next edit each tab gives back what it had.
  const versions = useRef<Draft[]>([]);

  function switchTo(format: Format): void {
    if (!versions.current.includes(draft)) versions.current = [draft];
    const next =
      versions.current.find((version) => version.format === format) ?? convert(versions.current[0]!, format, subject);
    versions.current.push(next);
    onChange(next);
  }

  return <Tabs label={label} tabs={formatsOf(draft, subject, example)} selected={draft.format} onSelect={switchTo} />;
}
