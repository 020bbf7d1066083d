/** The pieces that the findings' messages share. */
import leven from "leven";
import { END } from "../../protocol/names";
import type { CheckpointRecord } from "../../store/records";
import type { LiveTask } from "../run/loop";
import { pathOf } from "../shapes";

export type Found = CheckpointRecord["findings"][number];

const LONGEST_NAME = 80;
const MOST_LISTED = 12;

export function oneLine(text: string, length = LONGEST_NAME): string {
  const line = text.slice(0, length * 4).replace(/\s+/g, " ");
  // An export could not tell the project's folder in half a path.
  return line.length > length ? `${line.slice(0, length - 1).replace(/\S*[\\/]\S*$/, "")}…` : line;
}

/** As JSON, so that a stray line break or space in a model's answer shows. */
export function quoted(name: string): string {
  return JSON.stringify(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);
}

export function listed(names: string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).map(quoted).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function nameOf({ loop, task }: Pick<LiveTask, "loop" | "task">): string {
  return `"${pathOf(loop.graphPath, task.name)}"`;
}

/** Letter case and punctuation are no difference, and a longer name may have more of its letters wrong. */
function nearName(name: string, names: string[]): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = bare(name.slice(0, LONGEST_NAME));
  const allowed = wanted.length < 3 ? 0 : wanted.length < 5 ? 1 : wanted.length < 12 ? 2 : 3;
  const sorted = (text: string): string => [...text].sort().join("");
  const distances = names.map(bare).map((other) => {
    const distance = leven(wanted, other);
    // Two letters that have changed places are one slip.
    return distance === 2 && sorted(other) === sorted(wanted) ? 1 : distance;
  });
  const least = Math.min(...distances);
  return least <= allowed ? names[distances.indexOf(least)] : undefined;
}

export function didYouMean(name: string, names: string[]): string | undefined {
  const near = nearName(name, names);
  return near === undefined ? undefined : `Did you mean ${near === END ? "the constant END" : quoted(near)}?`;
}
