/** The places at which a value has changed, each under its path. */
import type { VNode } from "preact";
import type { Difference, Differences } from "../../src/protocol/client/history";
import type { ValuePath } from "../../src/protocol/client/views";
import { counted } from "../../src/protocol/counted";
import type { Json } from "../../src/protocol/values";
import { Attachment } from "../shared/attachments/attachment";
import { mediaIn, mediaOf } from "../shared/attachments/blocks";
import { classes, Icon, Paged } from "../shared/controls";
import { oneLine, visible } from "../shared/format";
import { isTypedObject, pretty } from "../shared/json";
import { JsonTree } from "../shared/json-tree";
import { TextDiff } from "./text-diff";

/** Up to this, a value is written out, and a text is compared whole and not by word. */
const ONE_LINE = 160;
const ONE_WORD = /^\S{0,40}$/;

function pathText(path: ValuePath): string {
  const parts = path.map((key) =>
    /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return visible(parts.join("").replace(/^\./, ""));
}

/** A whole value that came or went. */
export function Side({ value, change }: { value: Json; change: "added" | "removed" }): VNode {
  const media = mediaOf(value, isTypedObject(value) && "image_url" in value);
  const line = oneLine(pretty(value), ONE_LINE);
  const isWhole = !line.includes("…") && !(typeof value === "string" && value.includes("\n"));
  return (
    <div class={classes("side", change)}>
      <Icon name={change === "added" ? "add" : "remove"} label={change} />
      <div class="grow">
        {media ? (
          <Attachment media={media} />
        ) : isWhole ? (
          <span class="signature">{line}</span>
        ) : (
          <JsonTree value={value} />
        )}
      </div>
    </div>
  );
}

function Place({ place: { path, before, after } }: { place: Difference }): VNode {
  const texts = [before, after].filter((side) => typeof side === "string");
  const isByWord =
    texts.length === 2 &&
    !texts.every((text) => ONE_WORD.test(text)) &&
    texts.every((text) => mediaIn(text).text === text);
  return (
    <div class="place">
      {path.length > 0 && <div class="place-path muted">{pathText(path)}</div>}
      {isByWord && <TextDiff before={before} after={after} />}
      {!isByWord && before !== undefined && <Side value={before} change="removed" />}
      {!isByWord && after !== undefined && <Side value={after} change="added" />}
    </div>
  );
}

export function DifferenceList({ differences: { places, total } }: { differences: Differences }): VNode {
  if (total === 0) return <p class="muted small">It reads the same. Its type or the order of its keys has changed.</p>;
  return (
    <>
      <Paged items={places}>{(place) => <Place place={place} />}</Paged>
      {total > places.length && (
        <p class="muted small">
          And {counted(total - places.length, "more difference")}. Compare in Diff Editor shows them all.
        </p>
      )}
    </>
  );
}
