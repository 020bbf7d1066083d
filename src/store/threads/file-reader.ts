/** Reads a thread file of any format, and checks all of it. */
import * as z from "zod";
// `z.core` would bundle all of Zod, with its translations.
import { toDotPath } from "zod/v4/core";
import { messageOf, UserError } from "../../protocol/errors";
import type { JsonObject } from "../../protocol/values";
import { isObject, shown } from "../../values/forms";
import { readerOf } from "../../values/pieces";
import { FORMAT_VERSION } from "../schema";
import { restorerOf } from "../user-data";
import { threadErrors } from "./errors";
import { Checksum, FORMAT, LISTS, TEXTS, userDataBy } from "./file-format";
import { fitsFormat1Checksum, fromFormat1 } from "./file-format-1";
import { lazily, unpacked } from "./file-lists";
import { parseJson, type Parsed } from "./file-parser";
import { checkReferences } from "./file-references";
import { records, threadHead, writtenThread, type ThreadContent } from "./file-schema";
import { checkedText } from "./file-values";
import { Spool } from "./spool";

/** Close its `blobs` when it has been imported. */
export interface ThreadFile extends ThreadContent {
  blobs: Spool;
}

const WRONG_CHECKSUM = "its checksum is wrong";

/** Either all of it can be stored and opened, or this throws a `UserError`. */
export function parseThreadFile(file: string, chunks: Iterable<Uint8Array>): ThreadFile {
  const blobs = new Spool();
  try {
    const content = contentOf(sealedIn(file, parseJson(chunks, blobs)), blobs);
    checkReferences(content, blobs);
    return { ...content, blobs };
  } catch (error) {
    blobs.close();
    throw error instanceof UserError ? error : threadErrors.damaged(file, causeOf(error));
  }
}

function causeOf(error: unknown, within: PropertyKey[] = []): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  const path = [...within, ...(issue?.path ?? [])];
  return `${path.length > 0 ? `${toDotPath(path)}: ` : ""}${issue?.message ?? messageOf(error)}`;
}

function sealedIn(file: string, { document, isWhole, start }: Parsed): JsonObject {
  const isNamed = isObject(document) && document.format === FORMAT;
  if (isNamed && typeof document.version === "number" && document.version > FORMAT_VERSION)
    throw threadErrors.newer(file, document.version);
  // With its keys in another order, the break may come before the format's name.
  if (!isWhole && (isNamed || start.includes(FORMAT) || /"thread"\s*:\s*\{/.test(start)))
    throw new Error("it is cut short, or no longer JSON");
  if (!isNamed) throw threadErrors.notAThreadFile(file);
  return document;
}

function contentOf({ version, checksum, thread }: JsonObject, blobs: Spool): ThreadContent {
  if (version !== 1 && version !== FORMAT_VERSION) throw new Error("its version is missing");
  if (!isObject(thread)) throw new Error("its thread is missing");
  if (version === FORMAT_VERSION) return fromFormat2(thread, checksum, blobs);
  if (!fitsFormat1Checksum(thread, blobs, checksum)) throw new Error(WRONG_CHECKSUM);
  return fromFormat1(thread);
}

/** Not the schema's copy, whose keys have another order: the thread would then export as another file. */
function checked<Item>(schema: z.ZodType<Item>, item: unknown): Item {
  schema.parse(item);
  return item as Item;
}

function fromFormat2(thread: JsonObject, expected: unknown, blobs: Spool): ThreadContent {
  const written = writtenThread.parse(thread);
  const checksum = new Checksum();
  for (const member of [...TEXTS, ...LISTS])
    for (const text of [written[member] ?? []].flat()) checksum.addLine(member, text);
  if (checksum.end() !== expected) throw new Error(WRONG_CHECKSUM);

  const read = readerOf((hash) => checkedText(blobs, hash));
  const restored = userDataBy(restorerOf((hash) => shown(read(hash), read)));
  function listOf<Item>(
    member: (typeof LISTS)[number],
    schema: z.ZodType<Item>,
    restore = (item: Item) => item,
  ): Iterable<Item> {
    return lazily({ [Symbol.iterator]: () => unpacked(written[member]) }, (item, index) => {
      try {
        return checked(schema, restore(item as Item));
      } catch (error) {
        throw error instanceof UserError ? error : new Error(causeOf(error, [member, index]));
      }
    });
  }
  const { graph, id, name, preview } = written;
  const [position, details] = [written.position, written.details].map((text) => JSON.parse(text) as unknown);
  return {
    ...checked(threadHead, { graph, id, name, preview, position, details }),
    turns: [...listOf("turns", records.turn, restored.turn)],
    checkpoints: listOf("checkpoints", records.checkpoint, restored.checkpoint),
    executions: [...listOf("executions", records.execution, restored.execution)],
    calls: [...listOf("calls", records.call)],
    rows: listOf("rows", records.row),
  };
}
