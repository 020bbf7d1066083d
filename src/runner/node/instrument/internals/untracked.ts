/** A loop's `UntrackedValue` channels, which are in no checkpoint. */
import { AGENT_BOOKKEEPING } from "../../../../protocol/limits";
import type { Gate } from "../../../../protocol/runner/host-methods";
import type { Fields } from "../../../../protocol/values";
import { mapValues } from "../../../../values/forms";
import { Decoder } from "../../values/decode";
import { encodeInline, encodeToShow } from "../../values/encode";
import type { WatchedLoop } from "./watched-loop";

export function untrackedAtGate({ run, namespace }: WatchedLoop): Pick<Gate, "untracked" | "bookkeeping"> {
  const held = Object.entries(run.places.at(namespace).untrackedValues!()).filter(([, value]) => value != null);
  const kept = held.filter(([key]) => AGENT_BOOKKEEPING.includes(key));
  return {
    untracked: mapValues(Object.fromEntries(held.filter((entry) => !kept.includes(entry))), encodeToShow),
    bookkeeping: kept.length > 0 ? mapValues(Object.fromEntries(kept), encodeInline) : undefined,
  };
}

/** The run that this one takes over from still has them all. */
export function restoreUntracked({ run, loop, namespace }: WatchedLoop, bookkeeping: Fields = {}): void {
  const values = {
    ...mapValues(bookkeeping, (value) => new Decoder(run.libraries, {}, "share").decode(value)),
    ...run.takenOver?.get(namespace)?.untrackedValues?.(),
  };
  for (const [key, value] of Object.entries(values)) loop.channels[key]?.update([value]);
}
