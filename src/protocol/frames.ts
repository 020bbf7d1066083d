/** Cuts a stream into messages with `Content-Length` headers, as DAP and the runner protocol have them. */
import type { Readable } from "node:stream";

const HEADER_END = "\r\n\r\n";

/** Each body is handed on as it arrives. One whose header gives no length is empty. */
export function readFrames(input: Readable, onFrame: (body: Buffer) => void): void {
  input.on("data", frameCutter(onFrame));
}

/** Gives what to call with each chunk of the stream. */
export function frameCutter(onFrame: (body: Buffer) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  /** Of the frame that has begun. A long one is joined once, when it is whole. */
  let missing = 0;
  return (chunk) => {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let unread = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (let end = unread.indexOf(HEADER_END); end >= 0; end = unread.indexOf(HEADER_END)) {
      const start = end + HEADER_END.length;
      const stop = start + Number(/^Content-Length: *(\d+)/im.exec(unread.toString("latin1", 0, end))?.[1] ?? 0);
      missing = stop - unread.length;
      if (missing > 0) break;
      onFrame(unread.subarray(start, stop));
      unread = unread.subarray(stop);
    }
    chunks = unread.length > 0 ? [unread] : [];
  };
}
