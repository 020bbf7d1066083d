/** Text of any length: the start at once, and more on request. Base64 in it shows as the file that it is. */
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted } from "../../src/protocol/counted";
import { Attachment } from "./attachments/attachment";
import { mediaIn } from "./attachments/blocks";
import { LinkButton, Paged } from "./controls";
import { visible } from "./format";
import { act } from "./host";
import { renderMarkdown } from "./markdown";

/** Past this, parsing Markdown could hold up the view. */
const MARKDOWN_LIMIT = 20_000;

interface LongTextProps {
  text: string;
  markdown?: boolean;
  /** How many characters show at first. */
  start?: number;
}

export function LongText({ text: whole, markdown, start = 1500 }: LongTextProps): VNode {
  const { text, media } = useMemo(() => mediaIn(whole), [whole]);
  const [limit, setLimit] = useState(start);
  const shown = text.length > limit ? `${text.slice(0, limit)}…` : text;
  const formatted = markdown && shown.length <= MARKDOWN_LIMIT;
  const content = useMemo(
    () => (formatted ? renderMarkdown(shown, (url) => void act("editor/openLink", { url })) : visible(shown)),
    [shown, formatted],
  );
  return (
    <>
      <div class={formatted ? "markdown" : "verbatim"}>{content}</div>
      {text.length > limit && (
        <LinkButton onClick={() => setLimit(limit + MARKDOWN_LIMIT / 2)}>
          Show more ({counted(text.length - limit, "character")} left)
        </LinkButton>
      )}
      <Paged items={media}>{(found) => <Attachment media={found} />}</Paged>
    </>
  );
}
