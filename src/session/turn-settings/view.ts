/** The settings in force at a checkpoint, and what an edit changed of them. */
import { isDeepStrictEqual } from "node:util";
import { isPython } from "../../project/graph-place";
import type { KeyChange } from "../../protocol/client/history";
import type { GivenSettings, SettingsView } from "../../protocol/client/settings";
import { plainJson, typedJsonText } from "../../protocol/typed-json";
import type { Json, JsonObject } from "../../protocol/values";
import { defaultsOf } from "../../values/schemas";
import type { Scene } from "../scene";
import type { Settings } from "../settings";
import type { Target } from "../targets/target";
import { executionAt, executionBefore, settingsAt, settingsOf } from "./in-force";

const VALUE_LENGTH = 40;
const NAMED_CHANGES = 3;

export function settingsView(scene: Scene, target: Target, settings: Settings, spelled = false): SettingsView {
  const { thread, position } = scene;
  const level = position.at(-1);
  const { configurable, context } = settings.recorded(settingsAt(scene));
  const editId = level && executionAt(thread, level).settingsId;
  const edit = level?.checkpoint.seedId === undefined ? undefined : level.checkpoint;
  const [before, after] = edit ? [executionBefore(thread, edit), thread.execution(edit.id)] : [];
  const [was, is] = [before, after].map((at) => (at ? settings.recorded(settingsOf(thread, at)) : {}));
  const values = { configurable, context, changes: settingChanges(was!, is!) };
  return {
    ...(spelled ? values : (plainJson(values as unknown as JsonObject) as unknown as typeof values)),
    changedAt: editId === undefined ? undefined : { checkpointId: editId, step: thread.checkpoint(editId).step },
    ...contextFormOf(target),
  };
}

export function contextFormOf({
  description: { contextSchema },
  project,
}: Target): Pick<SettingsView, "contextSchema" | "contextDefaults"> {
  const contextDefaults = contextSchema && !isPython(project.file) ? defaultsOf(contextSchema) : undefined;
  return { contextSchema, contextDefaults };
}

export function settingChanges(before: GivenSettings, after: GivenSettings): KeyChange[] {
  return (["configurable", "context"] as const).flatMap((part) =>
    memberChanges(before[part] ?? {}, after[part] ?? {}).map((change) => ({ ...change, key: `${part}.${change.key}` })),
  );
}

export function memberChanges(before: JsonObject, after: JsonObject): KeyChange[] {
  return Object.keys({ ...before, ...after }).flatMap((key): KeyChange[] => {
    const [old, now] = [before, after].map((side) => (Object.hasOwn(side, key) ? side[key] : undefined));
    if (isDeepStrictEqual(old, now)) return [];
    if (old === undefined) return [{ key, kind: "added", after: now! }];
    return [
      now === undefined ? { key, kind: "removed", before: old } : { key, kind: "changed", before: old, after: now },
    ];
  });
}

/** Such as `context.model "small" → "large"`. */
export function summaryOfChanges(changes: KeyChange[]): string {
  const short = (value: Json): string => {
    const text = [...typedJsonText(value)];
    return text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH).join("")}…` : text.join("");
  };
  const parts = changes.slice(0, NAMED_CHANGES).map((change) => {
    if (change.kind === "added") return `${change.key} = ${short(change.after)}`;
    if (change.kind !== "changed") return `${change.key} removed`;
    const [old, now] = [short(change.before), short(change.after)];
    return old === now ? `${change.key} changed` : `${change.key} ${old} → ${now}`;
  });
  if (changes.length > NAMED_CHANGES) parts.push(`${changes.length - NAMED_CHANGES} more`);
  return parts.join(", ") || "settings set again";
}
