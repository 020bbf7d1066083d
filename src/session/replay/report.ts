/** A replay's results in words, for a terminal and for a coding agent. */
import { structuredPatch } from "diff";
import type { ReplayDifference, ReplayResult } from "../../protocol/client/replay";
import { counted } from "../../protocol/counted";
import { grouped } from "../../protocol/grouped";
import { line } from "../inspect/story/wording";

const MOST_DIFF_LINES = 40;
const DIFF_WIDTH = 300;
const DIFF_PATIENCE_MS = 1000;

export function placeText({ turn, step }: ReplayDifference): string {
  return `Turn ${turn}, step ${step}`;
}

export function titleOf({ id, file, name }: ReplayResult): string {
  return `${file ?? id}${name && name !== id ? ` (${line(name, 60)})` : ""}`;
}

export function verdictText({ outcome, problem, isAccepted }: ReplayResult): string {
  return isAccepted ? "recorded anew" : problem === undefined ? outcome : "cannot be replayed";
}

export function diffText({ expected, actual }: ReplayDifference): string {
  const [old, now] = [expected, actual].map((text) => text && `${text}\n`) as [string, string];
  const patch = structuredPatch("", "", old, now, "", "", { context: 2, timeout: DIFF_PATIENCE_MS });
  const lines = patch?.hunks.flatMap((hunk, at) => (at > 0 ? ["…", ...hunk.lines] : hunk.lines)) ?? [];
  const cut = lines
    .slice(0, MOST_DIFF_LINES)
    .map((text) => (text.length > DIFF_WIDTH ? `${text.slice(0, DIFF_WIDTH)}…` : text));
  const more = lines.length > cut.length ? [`… ${counted(lines.length - cut.length, "more line")}`] : [];
  return ["--- on record", "+++ today", ...cut, ...more].join("\n");
}

function resultText(result: ReplayResult): string {
  const { difference, problem, notes = [] } = result;
  const details = difference
    ? [`${placeText(difference)} [${difference.kind}]: ${difference.message}`, diffText(difference)]
    : [];
  const all = [...details, problem ?? [], ...notes].flat().join("\n");
  return `${titleOf(result)}: ${verdictText(result)}${all && `\n${all.replace(/^/gm, "  ")}`}`;
}

/** It leaves out the threads of which there is nothing to say. */
export function replayText(results: ReplayResult[]): string {
  const telling = results.filter(({ outcome, notes }) => outcome !== "same" || notes);
  const tally = [...grouped(results, verdictText)].map(([verdict, { length }]) => `${length} ${verdict}`);
  return [...telling.map(resultText), `${counted(results.length, "thread")}: ${tally.join(", ")}.`].join("\n\n");
}
