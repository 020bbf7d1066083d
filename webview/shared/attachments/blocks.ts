/** Finds an image or a file in a content block, in whichever provider's or LangChain's form it is written. */
import {
  base64OfEscapes,
  embedded,
  replaceBase64,
  replaceReferences,
  type Embedded,
} from "../../../src/protocol/embedded";
import { bytesText } from "../../../src/protocol/bytes";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { isTypedObject } from "../json";
import { mimeTypeOf, typeBySignature } from "./file-types";

export interface Media {
  kind: "image" | "audio" | "video" | "file";
  name?: string;
  mimeType?: string;
  /** `address` is a URL, or the id of a file that a provider holds. `fault` says why there is nothing to show. */
  source: { data: Embedded } | { address: string } | { fault: string };
}

const TYPES =
  /^(input_|output_)?(image|audio|video|file|document|media|resource|text-plain|computer_screenshot)(_url|_link|_generation_call)?$|^\w+\/[\w.+-]+$/;
/** Gemini's and Bedrock's blocks have no `type`. */
const UNTYPED = ["inlineData", "inline_data", "fileData", "file_data", "image", "document", "video"];
const WRAPPERS = [
  ...UNTYPED,
  ..."image_url audio_url video_url input_audio file resource source metadata extras".split(" "),
];
const DATA = ["base64", "data", "file_data", "blob", "bytes", "result"];
const URLS = ["url", "image_url", "audio_url", "video_url", "file_url", "fileUri", "file_uri", "uri"];
const DATA_URL = /^data:([^,;]*)[^,]*?(;base64)?,/i;

/** The block and the objects in it that hold its parts. */
function layersOf(block: JsonObject): JsonObject[] {
  return [block, ...WRAPPERS.flatMap((key) => (isTypedObject(block[key]) ? layersOf(block[key]) : []))];
}

function ofText(text: string): Media["source"] {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return { data: embedded(btoa(bytes.join(""))) };
}

function ofBase64(text: string): Media["source"] {
  let data: Embedded | undefined;
  if (replaceReferences(text, (found) => ((data = found), "")).trim() === "" && data) return { data };
  const base64 = base64OfEscapes(text) ?? text.replace(/\s+/g, "");
  if (base64 === "") return { fault: "Its data is empty." };
  if (base64.endsWith("…")) return { fault: "Its data is too long for this view. Open the value in a JSON tab." };
  return /[^\w+/=-]/.test(base64) ? { fault: "Its data is not base64." } : { data: embedded(base64) };
}

function ofDataUrl(url: string, [start, , isBase64]: RegExpExecArray): Media["source"] {
  const body = url.slice(start.length);
  if (isBase64 || body.endsWith("…")) return ofBase64(body);
  try {
    return ofText(decodeURIComponent(body));
  } catch {
    // A stray percent sign stands for itself.
    return ofText(body);
  }
}

function described(source: Media["source"], hint: string, declared?: string, name?: string): Media {
  const mimeType = mimeTypeOf(declared, "data" in source ? source.data.head : "", name);
  const kind = (["image", "audio", "video"] as const).find((word) => mimeType?.startsWith(word) ?? hint.includes(word));
  return { kind: kind ?? "file", name, mimeType, source };
}

/** Nothing for a block of another kind. With `isBlock`, one that names a kind of media and has none is a fault. */
export function mediaOf(block: Json | undefined, isBlock = false): Media | undefined {
  if (!isTypedObject(block)) return undefined;
  if (block.type === "non_standard") return mediaOf(block.value, isBlock);
  const type = UNTYPED.find((key) => isTypedObject(block[key])) ?? block.type;
  if (typeof type !== "string" || !(TYPES.test(type) || UNTYPED.includes(type))) return undefined;
  const layers = layersOf(block);
  const first = (...keys: string[]): string | undefined =>
    keys.flatMap((key) => layers.map((layer) => layer[key])).find((value) => typeof value === "string");

  const hint = type.replace("screenshot", "image");
  const name = first("filename", "fileName", "file_name", "displayName", "display_name", "title", "name");
  const declared = first("mimeType", "mime_type", "media_type", "mediaType", "format", "output_format");
  const mimeType = declared ?? (type.includes("/") ? type : undefined);
  const [data, url] = [first(...DATA), first(...URLS)];
  const given = data ?? url ?? "";
  const dataUrl = DATA_URL.exec(given);
  if (dataUrl) return described(ofDataUrl(given, dataUrl), hint, dataUrl[1] || mimeType, name);
  // Outside a message, any record may have such a `type`.
  if (!isBlock && !(data && (typeBySignature(data) ?? mimeType?.includes("/")))) return undefined;
  const text = layers.some((layer) => layer.type === "text") ? data : data === undefined ? first("text") : undefined;
  if (text !== undefined) return described(ofText(text), hint, mimeType ?? "text/plain", name);
  if (data !== undefined && !/^https?:/.test(data)) return described(ofBase64(data), hint, mimeType, name);
  const address = data ?? url ?? first("file_id", "fileId", "id");
  if (address) return described({ address }, hint, mimeType, name);
  return layers.some(({ content }) => content)
    ? undefined
    : described({ fault: "It has no data." }, hint, mimeType, name);
}

/** A text with the images and files in it in short. Other base64 stays, unless the adapter has left it out. */
export function mediaIn(text: string): { text: string; media: Media[] } {
  const media: Media[] = [];
  const shorten = (data: Embedded, before: string, whole?: string): string => {
    const declared = /data:([\w.+/-]*)[^,\s]*;base64,$/.exec(before)?.[1];
    // It may be a command that the user is asked to approve.
    if (whole && declared === undefined && !typeBySignature(data.head)) return whole;
    media.push(described({ data }, "", declared));
    return `${data.head.slice(0, 8)}…[${bytesText(data.bytes)}]`;
  };
  const bytes = base64OfEscapes(text);
  if (bytes && typeBySignature(bytes)) return { text: shorten(embedded(bytes), ""), media };
  const short = replaceBase64(
    replaceReferences(text, (data, before) => shorten(data, before)),
    (base64, before) => shorten(embedded(base64), before, base64),
  );
  return { text: short, media };
}
