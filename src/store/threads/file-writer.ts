/** The text of a thread file, in parts, with one record or value to a line. */
import type { Hash } from "../../protocol/values";
import { HASH_LENGTH, writeBlob } from "../../values/blobs";
import { FORMAT_VERSION } from "../schema";
import { keeperOf } from "../user-data";
import { Checksum, FORMAT, LISTS, TEXTS, userDataBy } from "./file-format";
import { lazily, packed } from "./file-lists";
import type { ThreadContent } from "./file-schema";

const QUOTED_HASH = new RegExp(`"[\\w-]{${HASH_LENGTH}}"`, "g");

const quoted = (text: string): string => JSON.stringify(text);

/** `textOf` gives the blob of a hash, if the thread has one. Only those that the records lead to are written. */
export function* threadFileParts(
  content: ThreadContent,
  textOf: (hash: Hash) => string | undefined,
): Generator<string> {
  const checksum = new Checksum();
  const added = new Map<Hash, string>();
  // Whatever looks like a hash may be one, so a record's new field cannot lose its value.
  const mentioned = new Set<Hash>();
  const note = (text: string): void => {
    for (const [found] of text.matchAll(QUOTED_HASH)) mentioned.add(JSON.parse(found) as Hash);
  };
  const written = (member: string, text: string): string => {
    checksum.addLine(member, text);
    note(text);
    return quoted(text);
  };

  yield `{"format":${quoted(FORMAT)},"version":${FORMAT_VERSION},"thread":{\n`;
  const texts = { ...content, position: JSON.stringify(content.position), details: JSON.stringify(content.details) };
  for (const member of TEXTS) if (texts[member] !== undefined) yield `"${member}":${written(member, texts[member])},\n`;
  const lists = listsOf(content, added);
  for (const member of LISTS)
    yield* lines(
      `"${member}":[`,
      lazily(lists[member], (text) => written(member, text)),
      "],",
    );

  function* blobs(): Generator<string> {
    for (const hash of mentioned) {
      const text = added.get(hash) ?? textOf(hash);
      if (text === undefined) continue;
      note(text);
      yield `${quoted(hash)}:${quoted(text)}`;
    }
  }
  yield* lines('"blobs":{', blobs(), "}},");
  yield `"checksum":${quoted(checksum.end())}}\n`;
}

/** The blobs of large answers and settings are `added` as the lists are iterated. */
function listsOf(content: ThreadContent, added: Map<Hash, string>): Record<(typeof LISTS)[number], Iterable<string>> {
  const kept = userDataBy(keeperOf((value) => writeBlob(value, (hash, text) => added.set(hash, text))));
  return {
    turns: packed(lazily(content.turns, kept.turn), ({ id }) => [id, undefined]),
    checkpoints: packed(lazily(content.checkpoints, kept.checkpoint), ({ id, parentId }) => [id, parentId]),
    executions: packed(lazily(content.executions, kept.execution), ({ checkpointId }) => [checkpointId, checkpointId]),
    calls: packed(content.calls, ({ name }) => [name, name]),
    rows: packed(content.rows, ({ checkpoint, parentId }) => [checkpoint.id, parentId]),
  };
}

function* lines(start: string, entries: Iterable<string>, end: string): Generator<string> {
  let before = `${start}\n`;
  for (const entry of entries) {
    yield before + entry;
    before = ",\n";
  }
  yield `${before === ",\n" ? "\n" : start}${end}\n`;
}
