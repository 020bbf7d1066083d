/** The digest of a thread that a session has open. */
import { hiddenIn, hidingFor } from "../credentials/for-readers";
import type { Scene } from "../scene";
import type { Target } from "../targets/target";
import { digestOf } from "./digest";

export function openDigest({ thread, error }: Scene, { project, secrets }: Target, step: string | undefined): string {
  // The target's own list must not grow by a look, as it decides what is stored.
  const hideStored = hidingFor(thread, project);
  return digestOf(thread, step, { error, hide: (text) => hideStored(hiddenIn(text, secrets)) });
}
