/** Holds edited values against their schemas. A validator's output is never used, so it rewrites nothing. */
import type { Changed, ConformParams, ConformResult } from "../../../protocol/runner/conform";
import type { Value } from "../../../protocol/values";
import { isTagged, mapValues } from "../../../values/forms";
import { ownerOf } from "../instrument/internals/lone-node";
import type { Libraries } from "../loading/libraries";
import type { Graph } from "../loading/pick";
import { withDeclaredTypes } from "./declared-types";
import { Decoder } from "./decode";
import { schemaOfKey } from "./state-schemas";

type Issue = NonNullable<ConformResult["problem"]>;

/** What Zod and other libraries have in common: https://standardschema.dev */
interface StandardSchema {
  "~standard"?: { validate(value: unknown): Promise<Outcome> | Outcome };
}
interface Outcome {
  issues?: { message: string; path?: unknown[] }[];
}

export async function conform(root: Graph, libraries: Libraries, params: ConformParams): Promise<ConformResult> {
  const graph = ownerOf(root, params.path);
  if (!graph) return {};
  const schemaOf = (key: string): unknown => schemaOfKey(graph, params.of, params.path.at(-1)!, key);
  const values = mapValues(params.changed, (changed, key) =>
    withDeclaredTypes(params.values[key]!, [schemaOf(key)], changed),
  );
  // The graph validates its input itself.
  if (params.of === "input") return { values };
  const decoder = new Decoder(libraries, {}, "copy");
  for (const [key, changed] of Object.entries(params.changed)) {
    const issuesOf = async (value: Value | undefined): Promise<Issue[]> => {
      const standard = (schemaOf(key) as StandardSchema | undefined)?.["~standard"];
      const { issues = [] } = standard && value !== undefined ? await standard.validate(decoder.decode(value)) : {};
      return issues.map(({ message, path = [] }) => ({ message, path: path.map(keyOf) }));
    };
    const issues = await issuesOf(values[key]);
    const old = issues.length > 0 ? await issuesOf(params.before[key]) : [];
    const issue = issues.find((each) => isOfTheEdit(each, values[key], changed, old));
    if (issue) return { problem: { ...issue, path: [key, ...issue.path] } };
  }
  return { values };
}

function keyOf(step: unknown): string | number {
  const key: unknown = typeof step === "object" && step !== null && "key" in step ? step.key : step;
  return typeof key === "number" ? key : String(key);
}

/** It is at a place that the user changed, and is not one that the stored value had there already. */
function isOfTheEdit(issue: Issue, whole: Value | undefined, top: Changed, old: Issue[]): boolean {
  let [value, changed] = [whole, top];
  for (const key of issue.path) {
    // Each library has its own paths into a Set or a Map.
    if (!changed.members || (isTagged(value) && !value.fields)) break;
    if (!Object.hasOwn(changed.members, key)) return false;
    changed = changed.members[key]!;
    value = Reflect.get(Object(isTagged(value) ? value.fields : value), key) as Value | undefined;
  }
  const wasBroken = old.some((other) => signatureOf(other) === signatureOf(issue));
  return !(wasBroken && (changed.members || kindOf(changed.before) === kindOf(value)));
}

/** Items may have moved, so indexes do not count. */
function signatureOf({ path, message }: Issue): string {
  return JSON.stringify([path.filter((key) => typeof key === "string"), message.replace(/, received '.*'$/, "")]);
}

function kindOf(value: Value | undefined): string {
  if (isTagged(value)) return value.$lg === "literal" ? "number" : value.$lg;
  return value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
}
