import { expect, test } from "vitest";
import { referenceTo } from "../../../src/protocol/embedded";
import {
  afterSending,
  draftOf,
  firstDraft,
  imageBlock,
  valueOf,
  withAttached,
} from "../../../webview/graph/composer/draft";
import { mediaIn, mediaOf } from "../../../webview/shared/attachments/blocks";
import { fileNameOf } from "../../../webview/shared/attachments/file-types";

const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const url = `data:image/png;base64,${data}`;
const escaped = [...Buffer.from(data, "base64")].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
const remote = "https://example.invalid/a.png";

test.each([
  { type: "image_url", image_url: { url } },
  { type: "image_url", image_url: url },
  { type: "input_image", image_url: url },
  { type: "image_generation_call", id: "ig_1", result: data },
  { type: "image", source: { type: "base64", media_type: "image/png", data } },
  { inlineData: { mimeType: "image/png", data } },
  { type: "inlineData", inlineData: { mimeType: "image/png", data } },
  { inline_data: { mime_type: "image/png", data } },
  { type: "media", mime_type: "image/png", data: escaped },
  { type: "image", source_type: "base64", mime_type: "image/png", data },
  { type: "image", mimeType: "image/png", data },
  { type: "image", mime_type: "image/png", base64: data },
  { type: "image", url },
  { type: "resource", resource: { uri: "file:///a.png", mimeType: "image/png", blob: data } },
  { image: { format: "png", source: { bytes: escaped } } },
  { type: "non_standard", value: { type: "input_image", image_url: url } },
])("an image is found in form %#", (block) => {
  const source = { data: { base64: data, bytes: 70 } };
  expect(mediaOf(block as never, true)).toMatchObject({ kind: "image", mimeType: "image/png", source });
});

test.each([
  [{ type: "file", file: { filename: "a.pdf", file_data: "data:application/pdf;base64,JVBERi0x" } }, { name: "a.pdf" }],
  [{ type: "input_file", filename: "a.pdf", file_data: "JVBERi0x" }, { mimeType: "application/pdf" }],
  [
    { type: "file", base64: "JVBERi0x", extras: { filename: "a.pdf" } },
    { kind: "file", name: "a.pdf" },
  ],
  [
    { type: "input_audio", input_audio: { data: "AAAA", format: "mp3" } },
    { kind: "audio", mimeType: "audio/mpeg" },
  ],
  [{ type: "document", title: "Memo", source: { type: "text", data: "é" } }, { source: { data: { bytes: 2 } } }],
  [{ type: "text-plain", text: "hi", mime_type: "text/plain" }, { source: { data: { base64: "aGk=" } } }],
  [imageBlock("data:image/svg+xml,%3Csvg/%3E"), { kind: "image", source: { data: { base64: btoa("<svg/>") } } }],
  [imageBlock(`data:image/png;base64,${referenceTo(data, "x")}`), { source: { data: { id: "x", bytes: 70 } } }],
  [
    { type: "image", source: { type: "url", url: remote } },
    { kind: "image", source: { address: remote } },
  ],
  [{ fileData: { mimeType: "video/mp4", fileUri: "gs://b/a" } }, { kind: "video", source: { address: "gs://b/a" } }],
  [{ type: "file", source_type: "id", id: "file-1" }, { source: { address: "file-1" } }],
  [{ type: "image", data: "not base64!" }, { source: { fault: "Its data is not base64." } }],
  [{ type: "image" }, { source: { fault: "It has no data." } }],
])("a file, a remote one or a broken one is described in form %#", (block, media) => {
  expect(mediaOf(block as never, true)).toMatchObject(media);
});

test("a file's name ends as its type asks", () => {
  const files = [
    ["Report v1.2", "application/pdf"],
    ["photo.exe", "image/png"],
    ["a.JPEG", "image/jpeg"],
    ["a.py", "text/plain"],
  ];
  expect(files.map(([name, type]) => fileNameOf(name, type))).toEqual([
    "Report v1.2.pdf",
    "photo.exe.png",
    "a.JPEG",
    "a.py",
  ]);
});

test("a file in a text is shortened, and other base64 and ordinary values are left alone", () => {
  const { text, media } = mediaIn(`See ${url} and ${"aB3".repeat(400)}.`);
  expect(text).toBe(`See data:image/png;base64,iVBORw0K…[70 B] and ${"aB3".repeat(400)}.`);
  expect(media).toMatchObject([{ kind: "image" }]);
  expect(mediaIn(escaped).media).toMatchObject([{ kind: "image", source: { data: { base64: data } } }]);
  expect(mediaIn("x".repeat(5000)).text).toHaveLength(5000);
  expect(mediaOf({ type: "file", name: "notes.txt", url: remote })).toBeUndefined();
  expect(mediaOf({ type: "document", format: "markdown", data: "Dear Sir" })).toBeUndefined();
  expect(mediaOf({ type: "text", text: "Hi" }, true)).toBeUndefined();
});

test("an attachment goes after the text, comes back with a recent input, and leaves once it is sent", () => {
  const chat = { name: "The input", chatKey: "messages" };
  const draft = withAttached({ format: "Text", text: "Look" }, [imageBlock(url)], chat);
  const input = valueOf(draft, chat);
  expect(input).toEqual({ messages: [{ role: "user", content: [{ type: "text", text: "Look" }, imageBlock(url)] }] });
  expect(draftOf(input, chat)).toEqual(draft);
  expect(firstDraft(input, chat)).toEqual({ format: "Text", text: "" });
  expect(afterSending(draft, draft)).toEqual({ format: "Text", text: "" });
  expect(valueOf(withAttached({ format: "JSON", text: "" }, [imageBlock(url)], chat), chat)).toEqual({
    messages: [{ role: "user", content: [imageBlock(url)] }],
  });
  expect(() => withAttached({ format: "JSON", text: "" }, [], { name: "The input" })).toThrow("no list of messages");
});
