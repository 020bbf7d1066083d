/** A call's difference from the one before, and a tool's schema, in words. */
import type { CallDifference, MessageRun } from "../../../src/protocol/client/model-calls";
import { counted } from "../../../src/protocol/counted";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { oneLine } from "../../shared/format";
import { isTypedObject } from "../../shared/json";

export const RUN_WORDS: Record<MessageRun["kind"], string> = {
  removed: "dropped",
  changed: "changed",
  added: "new",
  same: "as before",
};

const NAMED = 6;

function names(all: string[]): string {
  const shown = all.slice(0, NAMED).map((name) => oneLine(name, 60));
  return shown.join(", ") + (all.length > NAMED ? ` and ${all.length - NAMED} more` : "");
}

/** What is gone comes first. */
export function headlinesOf({ messages, system, tools, settings }: CallDifference): { icon: string; text: string }[] {
  const ofMessages = (kind: MessageRun["kind"]): string | false => {
    const count = messages.reduce((sum, run) => sum + (run.kind === kind ? run.count : 0), 0);
    return (
      count > 0 &&
      (kind === "added" ? counted(count, "new message") : `${counted(count, "message")} ${RUN_WORDS[kind]}`)
    );
  };
  const listed = (lead: string, all: string[]): string | false => all.length > 0 && `${lead}: ${names(all)}`;
  const ofSettings = (kind: string): string[] => settings.filter((each) => each.kind === kind).map(({ key }) => key);
  const changedTools = tools.changed.map(({ after }) => after.name);
  const byIcon = {
    "diff-removed": [
      ofMessages("removed"),
      listed("Tools gone", tools.removed),
      listed("Settings gone", ofSettings("removed")),
    ],
    "diff-modified": [
      system && "The system prompt changed",
      ofMessages("changed"),
      listed("Tools changed", changedTools),
      listed("Settings changed", ofSettings("changed")),
    ],
    "diff-added": [ofMessages("added"), listed("New tools", tools.added), listed("New settings", ofSettings("added"))],
  };
  return Object.entries(byIcon).flatMap(([icon, texts]) => texts.flatMap((text) => (text ? [{ icon, text }] : [])));
}

export interface Argument {
  name: string;
  type: string;
  isRequired: boolean;
  description?: string;
}

export function argumentsOf(schema: Json | undefined): Argument[] {
  if (!isTypedObject(schema) || !isTypedObject(schema.properties)) return [];
  const required = [schema.required].flat();
  return Object.entries(schema.properties).map(([name, field = null]) => {
    const { description, default: usual }: JsonObject = isTypedObject(field) ? field : {};
    return {
      name,
      type: typeOf(field) + (usual === undefined ? "" : ` = ${JSON.stringify(usual)}`),
      isRequired: required.includes(name) && usual === undefined,
      description: typeof description === "string" ? description : undefined,
    };
  });
}

function typeOf(schema: Json | undefined): string {
  if (!isTypedObject(schema)) return "any";
  const { type = "any", items, $ref } = schema;
  const literals = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(literals)) return literals.map((literal) => JSON.stringify(literal)).join(" | ");
  const options = schema.anyOf ?? schema.oneOf ?? schema.any_of;
  if (Array.isArray(options)) return options.map(typeOf).join(" | ");
  if (typeof $ref === "string") return $ref.split("/").at(-1)!;
  if (isTypedObject(items)) return `${typeOf(items).replace(/^.* \| .*$/, "($&)")}[]`;
  const members = argumentsOf(schema).map(({ name, type, isRequired }) => `${name}${isRequired ? "" : "?"}: ${type}`);
  // Gemini spells types in capitals.
  return members.length > 0 ? `{ ${members.join(", ")} }` : [type].flat().join(" | ").toLowerCase();
}
