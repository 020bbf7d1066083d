/** Words what a load left out of a script or a notebook, and the calls that it made, for the console. */
import { basename } from "node:path";
import type { Project } from "../../project/resolve";
import type { GraphDescription, LeftOut, SourceLocation } from "../../protocol/graph";
import { HIDDEN } from "../../protocol/names";
import { kindOf } from "../credentials/rules";
import type { Secrets } from "../credentials/secrets";
import { lossAfter } from "../long-term-store/in-memory";

type Report = Pick<GraphDescription, "leftOut" | "madeCalls">;

interface Load {
  project: Project;
  description: GraphDescription;
}

const MOST_ROWS = 20;
const MOST_PLACES = 8;
const LONGEST_CODE = 70;
const LONGEST_ERROR = 200;

const REASONS: Record<LeftOut["reason"], string> = {
  call: "calls a graph, a model or a tool",
  request: "uses the network",
  shell: "starts a program",
  write: "would overwrite or delete a file",
  magic: "a magic command",
  terminal: "reads the terminal",
  look: "only shows something",
  failed: "failed",
  dependent: "depends on what was left out",
  unneeded: "not needed",
};

/** As in `api_key="…"`, `os.environ["TOKEN"] = "…"`, `%env TOKEN=…` and `--token …`. The line may end inside the text. */
const NAMED_VALUE =
  /((?<![\w-])[\w-]+)(["'\]]*\s*[=:,]\s*[a-z]?["'`]|(?<=^\s*[%!].*)(?:=|(?<=(?:--|env )[\w-]+)\s+)["']?)(?![,)])([^"'`\s]+)/g;

/** What has not been said of the load before. */
export function newsOfLoad(load: Load, before: Load | undefined, secrets: Secrets): string[] {
  const warningsOf = (of?: Load): string[] => (of ? [...of.project.warnings, ...of.description.warnings] : []);
  const warnings = warningsOf(load).filter((warning) => !warningsOf(before).includes(warning));
  const isNew = !isSameReport(load.description, before?.description ?? {});
  const report = isNew ? loadReport(load.project.file, load.description, secrets) : "";
  return [report, ...[...warnings, ...lossAfter(before?.description)].map((warning) => `${warning}\n`)].filter(Boolean);
}

function loadReport(file: string, { leftOut = [], madeCalls = [] }: Report, secrets: Secrets): string {
  const placeOf = ({ path, cell, line }: SourceLocation): string =>
    cell ? `cell ${cell}, line ${line}` : path === file ? `line ${line}` : `${basename(path)}:${line}`;
  const shown = (text: string, longest: number): string => cut(withoutCredentials(text, secrets), longest);

  const rowOf = (run: LeftOut[]): string => {
    const { source, code, reason, error } = run[0]!;
    if (run.length === 1) {
      const cause = error ? `: ${shown(error, LONGEST_ERROR)}` : "";
      return `${placeOf(source)}: ${shown(code, LONGEST_CODE)}  (${REASONS[reason]}${cause})`;
    }
    const reasons = [...new Set(run.map((each) => REASONS[each.reason]))].join(", or ");
    const last = run.at(-1)!.source;
    const lines = last.line === source.line ? placeOf(source) : `${placeOf(source)} to ${last.line}`;
    const span = last.cell === source.cell ? lines : `cells ${source.cell} to ${last.cell}`;
    return `${span}: ${run.length} statements  (${reasons})`;
  };

  const runs = runsOf(leftOut);
  // A failure is the likeliest cause of a graph that misbehaves, so it is the last to be dropped.
  const hasFailed = (run: LeftOut[]): number => Number(run[0]!.reason === "failed");
  const kept = runs.toSorted((a, b) => hasFailed(b) - hasFailed(a)).slice(0, MOST_ROWS);
  const rows = runs.filter((run) => kept.includes(run)).map(rowOf);
  if (runs.length > kept.length) rows.push(`and ${leftOut.length - kept.flat().length} more`);

  const lines = rows.length > 0 ? [`Loading ${basename(file)} left out:`, ...rows.map((row) => `  ${row}`)] : [];
  if (madeCalls.length > 0) {
    const places = madeCalls.slice(0, MOST_PLACES).map(placeOf);
    if (madeCalls.length > places.length) places.push(`and ${madeCalls.length - places.length} more`);
    lines.push(`Loading ${basename(file)} made the calls that the graph needs: ${places.join("; ")}.`);
  }
  return lines.map((line) => `${line}\n`).join("");
}

/** An edit moves every line below it, and that is no news. */
function isSameReport(a: Report, b: Report): boolean {
  const gist = ({ leftOut = [], madeCalls = [] }: Report): string =>
    JSON.stringify([
      runsOf(leftOut).map((run) =>
        run.length > 1
          ? run.length
          : [run[0]!.code, run[0]!.reason, run[0]!.error?.replace(/(line |cell ?|:)\d+/g, "")],
      ),
      madeCalls.length,
    ]);
  return gist(a) === gist(b);
}

function runsOf(leftOut: LeftOut[]): LeftOut[][] {
  const folds = ({ reason }: LeftOut): boolean => reason === "unneeded" || reason === "dependent";
  const runs: LeftOut[][] = [];
  for (const each of leftOut) {
    const last = runs.at(-1);
    if (last && folds(last[0]!) && folds(each) && last[0]!.source.path === each.source.path) last.push(each);
    else runs.push([each]);
  }
  return runs;
}

/** Source may spell out a key that never reached the environment, as its statement did not run. */
function withoutCredentials(text: string, secrets: Secrets): string {
  return cut(secrets.hideInError(text), 10 * LONGEST_ERROR).replace(
    NAMED_VALUE,
    (whole, name: string, between: string, value: string) =>
      kindOf(name, value) === "credential" ? `${name}${between}${HIDDEN}` : whole,
  );
}

function cut(text: string, longest: number): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > longest ? `${line.slice(0, longest - 1)}…` : line;
}
