/** Leaves out of a loop's checkpoints the versions that the host has. A long chain of nodes has two for each. */
import type { RunnerEvent, WireCheckpoint } from "../../../protocol/runner/events";

type Versions = WireCheckpoint["channel_versions"];

export class SentVersions {
  /** Copies, as LangGraph changes its own. */
  private readonly loops = new Map<string, { versions: Map<string, string | number>; seen: Map<string, Versions> }>();

  shortened(event: RunnerEvent): RunnerEvent {
    if (event.kind === "loop") this.loops.set(event.namespace, { versions: new Map(), seen: new Map() });
    if (event.kind === "loopEnded") this.loops.delete(event.namespace);
    const sent = event.kind === "checkpoint" && this.loops.get(event.namespace);
    if (!sent) return event;
    const { checkpoint } = event;
    const versions = newsIn(checkpoint.channel_versions, sent.versions, Object.is, (version) => version);
    const seen = newsIn(checkpoint.versions_seen, sent.seen, areSame, (each) => ({ ...each }));
    if (!versions || !seen) return event;
    return { ...event, checkpoint: { ...checkpoint, channel_versions: versions, versions_seen: seen }, amends: true };
  }
}

/** Brings `sent` up to date. Nothing if a key has gone, which news cannot say. */
function newsIn<Member>(
  now: Record<string, Member>,
  sent: Map<string, Member>,
  isSame: (member: Member, old: Member) => boolean,
  copy: (member: Member) => Member,
): Record<string, Member> | undefined {
  const keys = Object.keys(now);
  const news: [string, Member][] = [];
  for (const key of keys) {
    const old = sent.get(key);
    if (old === undefined || !isSame(now[key]!, old)) news.push([key, copy(now[key]!)]);
  }
  for (const [key, member] of news) sent.set(key, member);
  if (sent.size === keys.length) return Object.fromEntries(news);
  for (const key of sent.keys()) if (!Object.hasOwn(now, key)) sent.delete(key);
  return undefined;
}

function areSame(first: Versions, second: Versions): boolean {
  const keys = Object.keys(first);
  return keys.length === Object.keys(second).length && keys.every((key) => first[key] === second[key]);
}
