/** Keeps a stored thread as a regression test. It runs no user code. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { locate } from "../../project/resolve";
import { launchAttributes, type Launch } from "../../protocol/client/launch";
import { KEPT_FOLDER, KEPT_SUFFIX } from "../../protocol/client/replay";
import { threadTitle } from "../../protocol/client/threads";
import type { Thread } from "../../store/thread";
import { shown } from "../../values/forms";
import { Secrets } from "../credentials/secrets";
import { previewOfInput } from "../input";
import { replayErrors } from "./errors";
import { formatOf, writeKept } from "./kept-file";
import { Portable } from "./portable";
import { Transcriber } from "./transcribe";
import type { Transcript } from "./transcript";

const NAME_LENGTH = 48;

/** It knows the credentials of the project's environment. */
export function portableFor(launch: Launch, isKept: boolean): Portable {
  const project = locate(launch, []);
  const secrets = new Secrets();
  secrets.addEnvironment(project);
  secrets.addSettings(launch);
  return new Portable(project.cwd, secrets, isKept);
}

export function keptTranscriptOf(thread: Thread, portable: Portable): Transcript {
  // The first reading finds the credentials.
  new Transcriber(thread, portable).whole();
  portable.forget();
  const transcript = new Transcriber(thread, portable).whole();
  // The thread's own preview may end in the middle of a credential.
  const preview = previewOfInput(shown(transcript.turns[0]!.input ?? {}, thread.values.read));
  return { ...transcript, name: threadTitle({ id: thread.id, name: transcript.name, preview }) };
}

/** Gives the file. Without one, it takes a name that no other has. */
export async function keepThread(thread: Thread, cwd: string, chosen?: string): Promise<string> {
  const launch = launchAttributes.parse({ graph: thread.graph, cwd });
  const transcript = keptTranscriptOf(thread, portableFor(launch, true));
  if (chosen && existsSync(chosen) && formatOf(chosen) !== "kept") throw replayErrors.wouldOverwrite(chosen);
  const file = chosen ?? freeName(join(cwd, KEPT_FOLDER), transcript.name!);
  await writeKept(transcript, cwd, file);
  return file;
}

function freeName(folder: string, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["thread"];
  // Windows has devices of these names.
  const name = [...words.join("-")]
    .slice(0, NAME_LENGTH)
    .join("")
    .replace(/-$/, "")
    .replace(/^(con|prn|aux|nul|(com|lpt)\d)$/, "$1-thread");
  for (let copy = 1; ; copy++) {
    const file = join(folder, `${name}${copy > 1 ? `-${copy}` : ""}${KEPT_SUFFIX}`);
    if (!existsSync(file)) return file;
  }
}
