import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { convert, draftOf, valueOf } from "../../../webview/graph/composer/draft";
import { fieldsOf, valueOfFields } from "../../../webview/graph/composer/form-fields";

const schema = z.toJSONSchema(
  z.object({
    task: z.string().describe("What to find"),
    budget: z.int().default(3),
    tone: z.enum(["plain", "formal"]).optional(),
    strict: z.boolean().nullable(),
    ids: z.array(z.string()).optional(),
  }),
  { io: "input" },
);
const typed = (texts) => fieldsOf(schema, {}).map((field) => ({ ...field, text: texts[field.name] ?? "" }));

describe("a form", () => {
  test("has a field of the right kind for each property", () => {
    expect(fieldsOf(schema, {}).map(({ name, kind, hint }) => [name, kind, hint])).toEqual([
      ["task", "text", "What to find"],
      ["budget", "number", "Default: 3"],
      ["tone", "choice", "string"],
      ["strict", "choice", "boolean"],
      ["ids", "json", "array"],
    ]);
  });

  test("follows references as Pydantic writes them, and survives one that loops", () => {
    const properties = {
      tone: { anyOf: [{ $ref: "#/$defs/Tone" }, { type: "null" }] },
      loop: { $ref: "#/$defs/Loop" },
    };
    const $defs = { Tone: { enum: ["plain"], type: "string" }, Loop: { $ref: "#/$defs/Loop" } };
    expect(fieldsOf({ properties, $defs }, {})).toMatchObject([{ choices: ['"plain"'] }, { kind: "json" }]);
  });

  test("leaves out empty fields, so that the graph's defaults apply", () => {
    expect(valueOfFields(typed({ task: "7", strict: "false" }))).toEqual({ task: "7", strict: false });
  });

  test("names the field that it cannot read", () => {
    expect(() => valueOfFields(typed({ budget: "many" }))).toThrow('"budget" takes a number');
    expect(() => valueOfFields(typed({ ids: "[a]" }))).toThrow('"ids" is not valid JSON');
  });

  test("gives back any object unchanged, whether or not it fits the schema", () => {
    const key = fc.oneof(fc.constantFrom("budget", "tone", "strict", "ids", "constructor"), fc.string());
    fc.assert(
      fc.property(fc.jsonValue(), fc.dictionary(key, fc.jsonValue()), (task, others) => {
        const value = JSON.parse(JSON.stringify({ ...others, task }));
        expect(JSON.parse(JSON.stringify(valueOfFields(fieldsOf(schema, value))))).toEqual(value);
      }),
    );
  });
});

describe("a draft", () => {
  const chat = { name: "The input", chatKey: "messages" };
  const hello = { messages: [{ role: "user", content: "Hello" }] };

  test("opens in the simplest format that holds the whole value", () => {
    expect(draftOf(hello, chat)).toEqual({ format: "Text", text: "Hello" });
    expect(draftOf({ ...hello, user: "Mina" }, chat).format).toBe("Form");
    expect(draftOf([1, 2], chat).format).toBe("JSON");
    expect(draftOf(undefined, { name: "The input" })).toEqual({ format: "JSON", text: "" });
  });

  test("keeps its value from text to JSON", () => {
    expect(valueOf(convert({ format: "Text", text: "Hello" }, "JSON", chat), chat)).toEqual(hello);
  });

  test("reads JSON pasted with a byte order mark, and explains bad JSON", () => {
    expect(valueOf({ format: "JSON", text: '\ufeff{"a":\r\n1}' }, chat)).toEqual({ a: 1 });
    expect(() => valueOf({ format: "JSON", text: "{a: 1}" }, chat)).toThrow("The input is not valid JSON");
  });
});
