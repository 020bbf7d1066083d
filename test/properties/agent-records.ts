/** What a run of a random program did, in a form in which two runs can be compared. */
import type { RecordedRequest } from "../support/model-server";

/** What differs between two plain runs too: fresh ids, and the time. */
const FRESH = [
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}(-\d+)?/g,
  /\b(session|msg|resp|fc|rs)_\w+/g,
  /\b(chatcmpl|response)-\d+/g,
  /\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)?/g,
  /(?<="created(_at)?":)[\d.]+/g,
];

export const steady = (text: string): string => FRESH.reduce((rest, fresh) => rest.replace(fresh, "0"), text);

/** A deep agent names files by fresh ids, which are all alike once they are masked, so only their contents count. */
function withSortedKeys(key: string, value: unknown): unknown {
  if (value?.constructor !== Object) return value;
  if (key === "files")
    return Object.entries(value)
      .map(([name, file]) => steady(`${name} ${file.content}`))
      .sort();
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)));
}

export interface RunRecord {
  /** Each node call, tool call and request body, in the order of their texts. */
  calls: string[];
  /** What the last `invoke` returned. */
  result?: unknown;
}

export function recordOf(notes: string[], requests: RecordedRequest[]): RunRecord {
  const noted = notes.map((line) => JSON.parse(line) as [kind: string, what: unknown]);
  const calls = [
    ...noted.flatMap(([kind, what]) => (kind === "result" ? [] : `${kind} ${String(what)}`)),
    ...requests.map(({ model, body }) => `request ${model} ${steady(JSON.stringify(body))}`),
  ];
  const result = noted.findLast(([kind]) => kind === "result")?.[1];
  return { calls: calls.sort(), result: result && JSON.parse(steady(JSON.stringify(result, withSortedKeys))) };
}

/** Counts repeats: one of `taken` takes away one of `calls`. */
export function without(calls: string[], taken: string[]): string[] {
  const rest = [...calls];
  for (const call of taken) if (rest.includes(call)) rest.splice(rest.indexOf(call), 1);
  return rest;
}

/** A node that calls a subgraph is entered again whenever a run goes on inside it, as in a plain resume. */
export function isCaller(call: string, all: string[]): boolean {
  const [kind, path] = call.split(" ");
  return kind === "node" && all.some((other) => other.startsWith(`node ${path}|`));
}

/** Requests and results are long, so a report has each one's start, and the place where it leaves its nearest twin. */
export function gistOf(text: string, twins: string[]): string {
  const shared = (twin: string) => [...text].findIndex((character, at) => character !== twin[at]);
  const at = Math.max(0, ...twins.map(shared));
  return text.length < 150
    ? text
    : `${text.slice(0, 25)} … ${text.slice(Math.max(0, (at || text.length) - 80)).slice(0, 200)}`;
}
