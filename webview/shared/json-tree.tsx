/** Values as a tree that draws only what is unfolded. */
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isTypedNumber, typedJsonText } from "../../src/protocol/typed-json";
import type { Json } from "../../src/protocol/values";
import { Attachment } from "./attachments/attachment";
import { mediaOf } from "./attachments/blocks";
import { Icon, Paged } from "./controls";
import { oneLine, visible } from "./format";
import { LongText } from "./long-text";

/** A longer text does not fit a row of the side bar, so it unfolds. */
export const SHORT_TEXT = 24;

interface TreeRowProps {
  name: string | number;
  preview: string;
  /** Colours the preview as the Variables view does. */
  type: string;
  /** What unfolds below. Without it the row is a leaf. */
  children?: ComponentChildren;
  /** Marks and buttons at the row's end. */
  trailing?: ComponentChildren;
  /** Shown under the row whether or not it is unfolded. */
  attached?: ComponentChildren;
}

export function TreeRow({ name, preview, type, children, trailing, attached }: TreeRowProps): VNode {
  const [open, setOpen] = useState(false);
  const label = (
    <>
      <Icon name={!children ? "blank" : open ? "chevron-down" : "chevron-right"} />
      <span class="tree-key">{visible(String(name))}:</span>{" "}
      <span class="tree-value" data-type={type} title={preview}>
        {preview}
      </span>
    </>
  );
  return (
    <div class="tree-item">
      <div class="tree-row">
        {children ? (
          <button class="tree-label" aria-expanded={open} onClick={() => setOpen(!open)}>
            {label}
          </button>
        ) : (
          <span class="tree-label">{label}</span>
        )}
        {trailing}
      </div>
      {attached}
      {open && children && <div class="tree-children">{children}</div>}
    </div>
  );
}

function unfolds(value: Json): boolean {
  if (typeof value === "string") return value.length > SHORT_TEXT || value.includes("\n");
  return typeof value === "object" && value !== null && !isTypedNumber(value) && Object.keys(value).length > 0;
}

export function JsonRow({
  value,
  ...row
}: Pick<TreeRowProps, "name" | "trailing" | "attached"> & { value: Json }): VNode {
  const preview = typeof value === "string" ? JSON.stringify(oneLine(value)) : oneLine(value);
  return (
    <TreeRow {...row} preview={preview} type={isTypedNumber(value) ? "number" : typeof value}>
      {unfolds(value) && <JsonTree value={value} />}
    </TreeRow>
  );
}

export function JsonTree({ value }: { value: Json }): VNode {
  const media = useMemo(() => mediaOf(value), [value]);
  if (typeof value === "string") return <LongText text={value} />;
  if (value === null || !unfolds(value)) return <code class="tree-value">{typedJsonText(value)}</code>;
  return (
    <>
      {media && <Attachment media={media} />}
      <Paged items={Object.entries(value)}>{([key, item]) => <JsonRow key={key} name={key} value={item} />}</Paged>
    </>
  );
}
