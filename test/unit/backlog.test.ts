import { randomBytes } from "node:crypto";
import { PassThrough } from "node:stream";
import { expect, test, vi } from "vitest";
import { readFrames } from "../../src/protocol/frames";
import { Backlog } from "../../src/session/application/backlog";
import { Spool } from "../../src/session/application/spool";

const megabytes = (count: number) => Array.from({ length: count }, () => randomBytes(1_000_000));

function drained(spool: Spool): Buffer[] {
  const chunk = spool.take();
  return chunk ? [chunk, ...drained(spool)] : [];
}

test.for([
  { where: "in a file", folder: undefined, inMemory: 5 },
  { where: "in memory, if no file can be made", folder: "/no/such/folder", inMemory: 8 },
])("a spool keeps what exceeds its share of memory $where", ({ folder, inMemory }) => {
  if (folder) for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, folder);
  const [spool, chunks] = [new Spool(), megabytes(8)];
  for (const chunk of chunks) spool.add(chunk);
  expect(spool.isFull).toBe(folder !== undefined);
  const taken = drained(spool);
  expect(Buffer.concat(taken).equals(Buffer.concat(chunks))).toBe(true);
  expect(taken.filter((chunk) => chunks.includes(chunk))).toHaveLength(inMemory);
  expect(spool.isFull).toBe(false);
});

test("a pipe is read to its end long before its messages are handled, and none is lost", async () => {
  const [backlog, pipe] = [new Backlog(), new PassThrough()];
  const { messages, handled } = backlog.add(pipe);
  const sent = Array.from({ length: 600 }, (_, index) => String(index).padEnd(10_000));
  const got: string[] = [];
  let gotAtClose = NaN;
  readFrames(messages, (body) => got.push(body.toString()));
  pipe.on("close", () => (gotAtClose = got.length));
  for (const body of sent) pipe.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  pipe.end();
  await handled;
  expect(gotAtClose).toBeLessThan(10);
  expect(got).toEqual(sent);
});
