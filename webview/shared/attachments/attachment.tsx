/** An image or a file of a message. Only data that the message itself holds is drawn, and nothing remote is loaded. */
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { bytesText } from "../../../src/protocol/bytes";
import type { Embedded } from "../../../src/protocol/embedded";
import { messageOf } from "../../../src/protocol/errors";
import { Icon, LinkButton, ToolButton } from "../controls";
import { oneLine } from "../format";
import { act, showFailure } from "../host";
import "./attachment.css";
import type { Media } from "./blocks";
import { base64Of } from "./data";
import { canOpenInEditor, fileNameOf } from "./file-types";

const KINDS = {
  image: { noun: "Image", icon: "file-media" },
  audio: { noun: "Audio", icon: "unmute" },
  video: { noun: "Video", icon: "device-camera-video" },
  file: { noun: "File", icon: "file" },
};
/** A larger image holds up the view, so it waits for a click. */
const DRAWN_UNASKED_BYTES = 12_000_000;
const UNDRAWABLE = "It cannot be drawn. The data is damaged, or of a type that the editor does not know.";

const keyOf = (data: Embedded): string => ("id" in data ? data.id : data.base64);

interface PictureProps {
  data: Embedded;
  mimeType?: string;
  label: string;
  /** There is no room for words. */
  compact?: boolean;
}

/** In an `img`, an SVG runs no script and loads nothing. */
export function Picture({ data, mimeType = "image/png", label, compact }: PictureProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [isWanted, setWanted] = useState(data.bytes <= DRAWN_UNASKED_BYTES);
  const [loaded, setLoaded] = useState<{ key: string; url?: string; fault?: string }>();
  const key = keyOf(data);
  useEffect(() => {
    if (!isWanted) return;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      base64Of(data).then(
        (base64) => setLoaded({ key, url: `data:${mimeType};base64,${base64}` }),
        (error: unknown) => setLoaded({ key, fault: messageOf(error) }),
      );
    });
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, [key, isWanted]);

  const { url, fault } = loaded?.key === key ? loaded : {};
  return (
    <div class="picture" ref={frame} aria-busy={isWanted && !url && !fault}>
      {!isWanted && !compact && <LinkButton onClick={() => setWanted(true)}>Draw this large image</LinkButton>}
      {url && <img src={url} alt={label} onError={() => setLoaded({ key, fault: UNDRAWABLE })} />}
      {fault && (compact ? <Icon name="warning" label={fault} /> : <p class="muted small">{fault}</p>)}
    </div>
  );
}

function Elsewhere({ address }: { address: string }): VNode {
  const shown = oneLine(address, 300);
  if (!/^https?:\/\//i.test(address)) return <p class="muted small">Not in the message, so not shown: {shown}</p>;
  return (
    <p class="line small">
      <span class="muted">Remote, not loaded:</span>
      <LinkButton title={`Open ${shown} in the browser`} onClick={() => void act("editor/openLink", { url: address })}>
        {shown}
      </LinkButton>
    </p>
  );
}

function actionsOf({ kind, name = kind, mimeType }: Media, data: Embedded): ComponentChildren {
  const file = fileNameOf(name, mimeType);
  const hand = (action: "editor/openFile" | "editor/saveFile") => (): void =>
    void base64Of(data).then((base64) => act(action, { name: file, base64 }), showFailure);
  return (
    <>
      {canOpenInEditor(mimeType) && (
        <ToolButton icon="go-to-file" label={`Open ${oneLine(file)}`} onClick={hand("editor/openFile")} />
      )}
      <ToolButton icon="save" label={`Save ${oneLine(file)}…`} onClick={hand("editor/saveFile")} />
    </>
  );
}

export function Attachment({ media }: { media: Media }): VNode {
  const { kind, name, mimeType, source } = media;
  const label = oneLine(name ?? KINDS[kind].noun);
  const data = "data" in source ? source.data : undefined;
  const facts = [mimeType, data && bytesText(data.bytes)].filter(Boolean).join(" · ");
  return (
    <figure class="attachment" aria-label={label}>
      {data && kind === "image" && <Picture data={data} mimeType={mimeType} label={label} />}
      <figcaption class="line small">
        <Icon name={KINDS[kind].icon} />
        <span class="clip" title={label}>
          {label}
        </span>
        <span class="muted clip" title={facts}>
          {facts}
        </span>
        {data && actionsOf(media, data)}
      </figcaption>
      {"address" in source && <Elsewhere address={source.address} />}
      {"fault" in source && <p class="muted small">It cannot be shown. {source.fault}</p>}
    </figure>
  );
}
