/** Reads and writes a kept thread. docs/regression-tests.md describes the format. */
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import pretty from "json-stringify-pretty-compact";
import * as z from "zod";
import { foldersUp, isInside } from "../../project/files";
import { KEPT_FOLDER, KEPT_FORMAT } from "../../protocol/client/replay";
import { messageOf } from "../../protocol/errors";
import type { JsonObject } from "../../protocol/values";
import { chunksOf, writeWhole } from "../../store/threads/disk";
import { decoded } from "../../store/threads/file-parser";
import { FORMAT } from "../../store/threads/file-format";
import { replayErrors } from "./errors";
import { StepWriter, turnsFrom } from "./kept-steps";
import { ValueReader, ValueWriter } from "./kept-values";
import { transcript, type Transcript } from "./transcript";

const VERSION = 1;
const WIDTH = 120;

export async function writeKept({ turns, graph, name, ...rest }: Transcript, cwd: string, file: string): Promise<void> {
  const project = wayToProject(dirname(file), cwd).replaceAll(sep, "/") || ".";
  const writer = new StepWriter(new ValueWriter());
  const document = {
    format: KEPT_FORMAT,
    version: VERSION,
    name,
    graph,
    project,
    ...rest,
    turns: turns.map((turn) => writer.turn(turn)),
  };
  mkdirSync(dirname(file), { recursive: true });
  await writeWhole(file, [pretty(document, { maxLength: WIDTH }), "\n"]);
}

/** From afar the way would spell out this machine's folders, so such a file gets the way from its usual place. */
function wayToProject(folder: string, cwd: string): string {
  const shared = foldersUp(folder).find((each) => isInside(each, cwd));
  const isFar = shared !== cwd && (!shared || shared === dirname(shared) || isInside(shared, homedir()));
  return relative(isFar ? join(cwd, KEPT_FOLDER) : folder, cwd);
}

/** An exported thread may be longer than any text can be, so this reads no further than it must. */
export function formatOf(file: string): "kept" | "exported" | undefined {
  for (const text of decoded(chunksOf(file))) {
    const format = new RegExp(`"format"\\s*:\\s*"(${KEPT_FORMAT}|${FORMAT})"`).exec(text)?.[1];
    if (format) return format === KEPT_FORMAT ? "kept" : "exported";
  }
  return undefined;
}

/** `shown` is its name in an error. */
export function readKept(file: string, shown: string): Transcript {
  const text = [...decoded(chunksOf(file))].join("");
  if (/^(<{7}|>{7}) /m.test(text)) throw replayErrors.damaged(shown, "it has the marks of a merge conflict");
  let document: JsonObject;
  try {
    document = JSON.parse(text) as JsonObject;
  } catch {
    throw replayErrors.damaged(shown, "it is not whole JSON");
  }
  if (document?.format !== KEPT_FORMAT) throw replayErrors.notKept(shown);
  if (Number(document.version) > VERSION) throw replayErrors.newer(shown);
  try {
    return transcript.parse({ ...document, turns: turnsFrom(document.turns ?? null, new ValueReader(document)) });
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    throw replayErrors.damaged(
      shown,
      issue ? `"${issue.path.join(".") || "turns"}": ${issue.message}` : messageOf(error),
    );
  }
}
