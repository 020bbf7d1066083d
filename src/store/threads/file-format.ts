/** How a thread file is sealed and read. */
import * as z from "zod";
// `z.core` would bundle all of Zod, with its translations.
import { toDotPath } from "zod/v4/core";
import { messageOf } from "../../protocol/errors";
import { START } from "../../protocol/names";
import { hashOf } from "../../values/blobs";
import { isObject } from "../../values/forms";
import { migrateThread } from "../migration";
import { FORMAT_VERSION } from "../schema";
import { threadErrors } from "./errors";
import { portableFrom, withPaths } from "./file-paths";
import { checkReferences } from "./file-references";
import { format1Content, threadContent, type ThreadContent } from "./file-schema";

const FORMAT = "langgraph-debugger-thread";

export function threadFileText(thread: object): string {
  const checksum = hashOf(JSON.stringify(thread));
  return `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, checksum, thread })}\n`;
}

/** Either all of it can be stored and opened, or this throws a `UserError`. */
export function parseThreadFile(file: string, text: string): ThreadContent {
  const sealed = parseJson(file, text);
  if (!isObject(sealed) || sealed.format !== FORMAT) throw threadErrors.notAThreadFile(file);
  if (typeof sealed.version === "number" && sealed.version > FORMAT_VERSION)
    throw threadErrors.newer(file, sealed.version);
  try {
    if (sealed.version !== 1 && sealed.version !== FORMAT_VERSION) throw new Error("its version is missing");
    if (sealed.checksum !== hashOf(JSON.stringify(sealed.thread ?? null))) throw new Error("its checksum is wrong");
    const thread =
      sealed.version === 1 ? migrated(format1Content.parse(sealed.thread)) : threadContent.parse(sealed.thread);
    checkReferences(thread);
    return thread;
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw threadErrors.damaged(file, issue ? `${toDotPath(issue.path)}: ${issue.message}` : messageOf(error));
  }
}

function migrated({ folder, ...thread }: z.infer<typeof format1Content>): ThreadContent {
  const rows = new Map(thread.rows.map(({ checkpoint }) => [checkpoint.id, checkpoint.channel_values]));
  const { turns, undos } = migrateThread({ ...thread, inputAt: (id) => rows.get(id)?.[START] });
  const checkpoints = thread.checkpoints.map((record) => undos.find(({ id }) => id === record.id) ?? record);
  return withPaths({ ...thread, checkpoints, turns }, portableFrom([folder]));
}

function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw text.includes(FORMAT)
      ? threadErrors.damaged(file, "it is cut short, or no longer JSON")
      : threadErrors.notAThreadFile(file);
  }
}
