/** Savers count a channel's versions in texts or fractions, and runners in integers. Only their order matters. */
import type { WireCheckpoint } from "../../protocol/runner/events";
import { mapValues } from "../../values/forms";

type Version = string | number;
export type VersionCounts = Map<Version, number>;

export function versionsIn({ channel_versions, versions_seen }: WireCheckpoint): Version[] {
  return [channel_versions, ...Object.values(versions_seen)].flatMap((versions) => Object.values(versions));
}

/** `counts` has the versions of the checkpoints before it, which keep their numbers. It gains the new ones. */
export function withCountedVersions(checkpoint: WireCheckpoint, counts: VersionCounts = new Map()): WireCheckpoint {
  const added = new Set(versionsIn(checkpoint).filter((version) => !counts.has(version)));
  for (const version of [...added].sort((a, b) => (a < b ? -1 : 1))) counts.set(version, counts.size + 1);
  const renumbered = (versions: WireCheckpoint["channel_versions"]): Record<string, number> =>
    mapValues(versions, (version) => counts.get(version)!);
  return {
    ...checkpoint,
    channel_versions: renumbered(checkpoint.channel_versions),
    versions_seen: mapValues(checkpoint.versions_seen, renumbered),
  };
}
