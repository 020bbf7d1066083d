/** Turns a JSON Schema and a value into the fields of a form, and the fields back into a value. */
import { typedJsonText } from "../../../src/protocol/typed-json";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { isTypedObject, parseJson } from "../../shared/json";

export interface Field {
  name: string;
  /** `untyped`: nothing says what it holds, as with an `Annotation`. It takes JSON, or plain words. */
  kind: "text" | "number" | "choice" | "json" | "untyped";
  /** What the user has typed or chosen. An empty field is left out of the value. */
  text: string;
  /** An empty text field stands for "" and is not left out. */
  keepsEmpty: boolean;
  /** Of a choice, each as JSON. */
  choices: string[];
  /** The schema's description, default or type. */
  hint: string;
}

const MAX_HOPS = 10;
/** As people write one, also with a plus, leading zeros or a bare point, which JSON lacks. */
const NUMBER = /^(?:\+|(-))?(?=\.?\d)0*(\d*)(?:(\.\d+)|\.)?(e[+-]?\d+)?$/i;

/** Follows local references, and looks through "this or null", as Pydantic and Zod write an optional value. */
function resolve(schema: Json | undefined, root: JsonObject, hops = 0): JsonObject {
  if (!isTypedObject(schema) || hops > MAX_HOPS) return {};
  const { $ref, anyOf, allOf, ...own } = schema;
  if (typeof $ref === "string") {
    const keys = $ref.split("/").slice(1);
    const target = keys.reduce<Json | undefined>((at, key) => (isTypedObject(at) ? at[key] : undefined), root);
    return { ...resolve(target, root, hops + 1), ...own };
  }
  const options = [anyOf ?? allOf ?? []].flat().filter((option) => !isTypedObject(option) || option.type !== "null");
  return options.length === 1 ? { ...resolve(options[0], root, hops + 1), ...own } : own;
}

function fieldOf(name: string, schema: JsonObject, value: Json | undefined, required: boolean): Field {
  const declared = [schema.type ?? []].flat().filter((type) => type !== "null");
  const type = declared.length === 1 ? String(declared[0]) : value === undefined ? "JSON" : typeof value;
  const options = Array.isArray(schema.enum) ? schema.enum : type === "boolean" ? [true, false] : [];
  const choices = options.map((option) => typedJsonText(option));
  const written = value === undefined ? "" : typedJsonText(value);
  const fits = (expected: string): boolean => value === undefined || typeof value === expected;

  // A value that goes against the schema is kept as JSON, never converted.
  let kind: Field["kind"] = "json";
  if (choices.length > 0) kind = value === undefined || choices.includes(written) ? "choice" : "json";
  else if (type === "string" && fits("string")) kind = "text";
  else if (["number", "integer"].includes(type) && (value === undefined || NUMBER.test(written))) kind = "number";
  else if (declared.length === 0 && value === undefined) kind = "untyped";

  const fallback =
    schema.default === undefined
      ? kind === "untyped"
        ? "Text or JSON"
        : type
      : `Default: ${JSON.stringify(schema.default)}`;
  return {
    name,
    kind,
    choices,
    text: kind === "text" && typeof value === "string" ? value : written,
    keepsEmpty: kind === "text" && (value === "" || (required && schema.default === undefined)),
    hint: typeof schema.description === "string" ? schema.description : fallback,
  };
}

/** A field for each of the schema's properties and each other key of the value. */
export function fieldsOf(schema: JsonObject | undefined, value: JsonObject): Field[] {
  const root = schema ?? {};
  const { properties, required } = resolve(root, root);
  const declared = new Map(Object.entries(isTypedObject(properties) ? properties : {}));
  const given = new Map(Object.entries(value));
  return [...new Set([...declared.keys(), ...given.keys()])].map((name) =>
    fieldOf(
      name,
      resolve(declared.get(name), root),
      given.get(name),
      Array.isArray(required) && required.includes(name),
    ),
  );
}

/** As in `"Dune" in short`, `[urgent] Call back` or `'Tis done`. No JSON goes on after its first value. */
const SENTENCE = /^(?:"[^"\\]*"|\[[^[\]"']*\]|\{[^{}"':]*\}).*\p{L}|^'.*[^']$/su;

/** What starts like JSON, or like Python's constants, is a mistake if it cannot be read, and not words. */
export function holdsWords({ kind, text }: Field): boolean {
  const isMeantAsJson = /^["'[{]|^(true|false|null|none)$/i.test(text.trim()) || NUMBER.test(text.trim());
  return kind === "text" || (kind === "untyped" && (!isMeantAsJson || SENTENCE.test(text.trim())));
}

export function valueOfField(field: Field): Json {
  const { name, kind, text } = field;
  if (holdsWords(field)) return text;
  if (kind !== "number") return parseJson(text, `The field "${name}"`);
  const parts = NUMBER.exec(text.trim());
  if (!parts) throw new Error(`The field "${name}" takes a number, and "${text}" is not one.`);
  const [, sign = "", whole, fraction = "", exponent = ""] = parts;
  return parseJson(`${sign}${whole || "0"}${fraction}${exponent}`, `The field "${name}"`);
}

export function filledFields(fields: Field[]): Field[] {
  return fields.filter(({ kind, text, keepsEmpty }) => keepsEmpty || (kind === "text" ? text : text.trim()));
}

/** Throws an error that names the first field that cannot be read. */
export function valueOfFields(fields: Field[]): JsonObject {
  return Object.fromEntries(filledFields(fields).map((field) => [field.name, valueOfField(field)]));
}
