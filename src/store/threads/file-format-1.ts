/** A thread file of the first release: its records are whole objects, and its paths absolute. */
import { START } from "../../protocol/names";
import type { JsonObject } from "../../protocol/values";
import { migrateThread } from "../migration";
import { Checksum } from "./file-format";
import { portableFrom, withPaths } from "./file-paths";
import { format1Content, type ThreadContent } from "./file-schema";
import type { Spool } from "./spool";

const WRITTEN_ORDER = ["graph", "id", "position", "checkpoints", "executions", "calls", "rows", "blobs"];

/**
 * The checksum is of `thread` as compact JSON, so none can be worked out once a tool has sorted its keys. Such a file is
 * left to the checks of its values and references.
 */
export function fitsFormat1Checksum(thread: JsonObject, blobs: Spool, expected: unknown): boolean {
  const members = Object.keys(thread);
  const places = WRITTEN_ORDER.map((member) => members.indexOf(member)).filter((place) => place >= 0);
  if (places.some((place, at) => place < (places[at - 1] ?? 0))) return true;

  const checksum = new Checksum();
  const addObject = (keys: string[], addMember: (key: string) => void): void => {
    checksum.add("{");
    keys.forEach((key, at) => {
      checksum.add(`${at === 0 ? "" : ","}${JSON.stringify(key)}:`);
      addMember(key);
    });
    checksum.add("}");
  };
  addObject(members, (member) =>
    member === "blobs"
      ? addObject(blobs.hashes(), (hash) => checksum.add(JSON.stringify(blobs.text(hash))))
      : checksum.add(JSON.stringify(thread[member])),
  );
  return checksum.end() === expected;
}

export function fromFormat1(written: JsonObject): ThreadContent {
  const { folder, blobs, ...thread } = format1Content.parse(written);
  const rows = new Map(thread.rows.map(({ checkpoint }) => [checkpoint.id, checkpoint.channel_values]));
  const { turns, undos } = migrateThread({ ...thread, inputAt: (id) => rows.get(id)?.[START] });
  const checkpoints = thread.checkpoints.map((record) => undos.find(({ id }) => id === record.id) ?? record);
  return withPaths({ ...thread, checkpoints, turns }, portableFrom([folder]));
}
