/** Images that go with a message: pasted, dropped or chosen in the editor. */
import { signal } from "@preact/signals";
import type { HTMLAttributes, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { bytesText } from "../../../src/protocol/bytes";
import type { Json } from "../../../src/protocol/values";
import { checkAttachedSize, type EmbeddedFile } from "../../../src/protocol/webview/attachments";
import { Picture } from "../../shared/attachments/attachment";
import { mediaOf } from "../../shared/attachments/blocks";
import { keep } from "../../shared/attachments/data";
import { typeBySignature } from "../../shared/attachments/file-types";
import { ToolButton } from "../../shared/controls";
import { oneLine } from "../../shared/format";
import { onMessage } from "../../shared/host";
import { imageBlock } from "./draft";

/** They may come before the composer is drawn. */
const chosen = signal<EmbeddedFile[]>([]);
onMessage((message) => {
  if (message.kind === "attach") chosen.value = [...chosen.value, ...message.files];
});

function read(file: File): Promise<EmbeddedFile> {
  checkAttachedSize(file.name, file.size);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Try LangGraph: Attach Image.`));
    reader.readAsDataURL(file);
  });
}

/** By its content, as Anthropic refuses an image whose declared type is another. */
function blockOf({ name, base64 }: EmbeddedFile): Json {
  const mimeType = typeBySignature(base64);
  if (!mimeType || !/png|jpeg|gif|webp/.test(mimeType))
    throw new Error(
      `${oneLine(name)} is no PNG, JPEG, GIF or WebP image, which is what models take. Convert it first.`,
    );
  return imageBlock(`data:${mimeType};base64,${keep(base64)}`);
}

/** Returns what the composer's element needs. `attach` gets a function that gives the blocks, or throws for the user. */
export function useAttaching(attach: (blocks: () => Promise<Json[]>) => void): HTMLAttributes<HTMLElement> {
  useLayoutEffect(() => {
    const files = chosen.value;
    if (files.length === 0) return;
    chosen.value = [];
    attach(async () => files.map(blockOf));
  }, [chosen.value]);

  function take(event: Event, transfer: DataTransfer | null): void {
    const files = [...(transfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    attach(async () => (await Promise.all(files.map(read))).map(blockOf));
  }
  // VS Code takes a drag that reaches the page, to open the file.
  const claim = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return {
    // A spreadsheet copies its cells as text and as a picture.
    onPaste: (event) => event.clipboardData?.types.includes("text/rtf") || take(event, event.clipboardData),
    onDragEnter: claim,
    onDragOver: claim,
    onDrop: (event) => take(event, event.dataTransfer),
  };
}

export function AttachedList({ blocks, remove }: { blocks: Json[]; remove(index: number): void }): VNode {
  return (
    <div class="attached" role="list" aria-label="Attachments">
      {blocks.map((block, index) => {
        const { kind, name, mimeType, source } = mediaOf(block, true)!;
        const data = "data" in source ? source.data : undefined;
        const label = name ? oneLine(name, 40) : `${kind} ${index + 1}`;
        return (
          <div class="line small" role="listitem">
            {data && kind === "image" && <Picture data={data} mimeType={mimeType} label={label} compact />}
            <span class="clip">{label}</span>
            <span class="muted">{data ? bytesText(data.bytes) : "not loaded"}</span>
            <ToolButton icon="close" label={`Remove ${label}`} onClick={() => remove(index)} />
          </div>
        );
      })}
    </div>
  );
}
