/** The lines of a row that say what happened. */
import type { VNode } from "preact";
import type { Finding } from "../../../src/protocol/client/findings";
import type { Happening, HappeningKind } from "../../../src/protocol/client/story";
import { classes, Icon } from "../../shared/controls";
import { nodeLabel, oneLine, visible } from "../../shared/format";
import type { Hit } from "./folding";
import { isError } from "./item";

const SIGNS: Partial<Record<HappeningKind, [icon: string, label: string]>> = {
  request: ["call-outgoing", "Asks for"],
  dropped: ["trash", "Dropped"],
  route: ["arrow-right", "Route"],
  attempt: ["sync", "Retried"],
  question: ["question", "Question"],
  answer: ["reply", "Answer"],
  store: ["database", "Long-term store"],
  event: ["broadcast", "Event"],
};

const SENT_LENGTH = 40;
const HIT_LABELS = { first: "first here", later: "also here", lost: "lost here", removed: "removed from" };

/** With the searched text marked. */
export function Marked({ text, part }: { text: string; part: string | undefined }): VNode {
  const at = part ? text.toLowerCase().indexOf(part.toLowerCase()) : -1;
  if (at < 0) return <>{visible(text)}</>;
  const end = at + part!.length;
  return (
    <>
      {visible(text.slice(0, at))}
      <mark>{visible(text.slice(at, end))}</mark>
      {visible(text.slice(end))}
    </>
  );
}

interface LineProps {
  /** Who did it, where the row's title does not tell. */
  by?: string;
  searched?: string;
}

const By = ({ by }: LineProps): VNode | null => (by ? <span class="by">{nodeLabel(by)}: </span> : null);

export function HappeningLine({ happening, by, searched }: LineProps & { happening: Happening }): VNode {
  const { kind, text, result, sentWith } = happening;
  const [icon, label] = isError(happening) ? ["error", "Error"] : (SIGNS[kind] ?? []);
  return (
    <span class={classes("happening", `is-${kind}`, isError(happening) && "is-failed")}>
      {icon && <Icon name={icon} label={label} />}
      <span class="said">
        <By by={by} />
        {sentWith && (
          <span class="by" title={`Sent with ${visible(sentWith)}`}>
            [{oneLine(sentWith, SENT_LENGTH)}]{" "}
          </span>
        )}
        <Marked text={kind === "route" ? text.replace(/^→ /, "") : text} part={searched} />
      </span>
      {result !== undefined && (
        <span class="said result">
          {" → "}
          <Marked text={result} part={searched} />
        </span>
      )}
    </span>
  );
}

export function FindingLine({ finding, by, searched }: LineProps & { finding: Finding }): VNode {
  return (
    <span class="happening is-finding">
      <Icon name="warning" label={visible(finding.message)} />
      <span class="said">
        <By by={by} />
        <Marked text={finding.message} part={searched} />
      </span>
    </span>
  );
}

/** So much of a preview comes before the text, that a narrow row still reaches it. */
const LEAD = 24;

export function HitLine({ hit, searched = "" }: LineProps & { hit: Hit }): VNode {
  const at = hit.preview.toLowerCase().indexOf(searched.toLowerCase());
  const preview = at > LEAD ? `…${hit.preview.slice(at - LEAD)}` : hit.preview;
  return (
    <span class={`hit is-${hit.is}`}>
      <span class="verdict">{HIT_LABELS[hit.is]}</span> <span class="muted">{visible(hit.place)}</span>{" "}
      <Marked text={preview} part={searched} />
    </span>
  );
}
