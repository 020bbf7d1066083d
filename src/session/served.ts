/** What LangGraph's server adds to a call of a graph that langgraph.json lists. Any other graph gets only what is given. */
import { createHash, randomUUID } from "node:crypto";
import { isPython } from "../project/graph-place";
import type { Project } from "../project/resolve";
import type { TurnSettings } from "../protocol/client/turns";
import type { RunnerParams, RunSettings } from "../protocol/runner/methods";
import type { JsonObject } from "../protocol/values";
import { isObject } from "../values/forms";
import { neededKeys } from "../values/schemas";

type Given = Pick<TurnSettings, "configurable" | "context">;

/** Both servers derive the id of a graph's own assistant from this and the graph's id, as a UUID of version 5. */
const ASSISTANT_NAMESPACE = Buffer.from("6ba7b8219dad11d180b400c04fd430c8", "hex");

function idsOf(graphId: string): JsonObject {
  const bytes = createHash("sha1").update(ASSISTANT_NAMESPACE).update(graphId).digest().subarray(0, 16);
  bytes[6] = (bytes[6]! & 0x0f) | 0x50;
  bytes[8] = (bytes[8]! & 0x3f) | 0x80;
  const assistant_id = bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  return { graph_id: graphId, assistant_id };
}

/** The Python server takes one of the two, and gives it to the graph as both. */
function mirrored({ file }: Pick<Project, "file">, { configurable, context }: Given): Given {
  if (!isPython(file)) return { configurable, context };
  const unlessEmpty = (given: JsonObject = {}): JsonObject | undefined =>
    Object.keys(given).length > 0 ? given : undefined;
  return { configurable: unlessEmpty(configurable) ?? context, context: unlessEmpty(context) ?? configurable };
}

export function servedLoad(
  project: Project,
  { configurable, context }: Given,
  threadId: string | undefined,
): Pick<RunnerParams<"load">, keyof Given | "ids" | "server"> {
  const { graphId, storeIndex, checkpointer } = project;
  const thread = threadId === undefined ? undefined : { thread_id: threadId };
  if (graphId === undefined) return { configurable, context, ids: thread };
  return {
    ...mirrored(project, { configurable, context }),
    ids: { ...idsOf(graphId), ...thread },
    server: { storeIndex, checkpointer },
  };
}

export function servedRun(
  project: Pick<Project, "file" | "graphId">,
  contextSchema: JsonObject | undefined,
  given: Given,
): Pick<RunSettings, keyof Given | "server"> {
  if (project.graphId === undefined) return {};
  const runId = randomUUID();
  const metadata = { ...idsOf(project.graphId), run_id: runId };
  const { configurable, context } = mirrored(project, given);
  return {
    configurable: { ...metadata, ...configurable },
    context: context && context === given.context ? context : (contextFrom(context, contextSchema) ?? given.context),
    server: { runId, metadata },
  };
}

/** For a call that was given no context. Nothing where the schema would refuse it, so that the graph still runs. */
function contextFrom(configurable: JsonObject = {}, schema: JsonObject = {}): JsonObject | undefined {
  return neededKeys(schema).every((key) => key in configurable) ? declaredIn(configurable, schema) : undefined;
}

/** All of it, where the schema lists no keys. */
export function declaredIn(given: JsonObject = {}, { properties }: JsonObject = {}): JsonObject {
  if (!isObject(properties)) return given;
  return Object.fromEntries(Object.entries(given).filter(([key]) => Object.hasOwn(properties, key)));
}
