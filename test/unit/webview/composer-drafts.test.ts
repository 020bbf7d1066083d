import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { typedJsonText } from "../../../src/protocol/typed-json";
import { afterSending, convert, draftOf, firstDraft, valueOf, type Draft } from "../../../webview/graph/composer/draft";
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
    expect(fieldsOf({ properties, $defs }, {})).toMatchObject([{ choices: ['"plain"'] }, { kind: "untyped" }]);
  });

  test("takes words or JSON in a field of no type, and refuses broken JSON", () => {
    const [field] = fieldsOf({ properties: { topic: {} } }, {});
    const read = (text: string) => valueOfFields([{ ...field!, text }]).topic;
    for (const words of ["cats", "3 cats", '"Dune" in short', "[urgent] Call back", "{name}, hello", "'Tis done"])
      expect(read(words)).toBe(words);
    expect(["3", '"3"', '["a] b"]', '{"a": "b"}'].map(read)).toEqual([3, "3", ["a] b"], { a: "b" }]);
    for (const broken of ['{"a": 1', "[1, 2]]", "['a']", "'a'"]) expect(() => read(broken)).toThrow('field "topic"');
  });

  test("leaves out empty fields, so that the graph's defaults apply", () => {
    expect(valueOfFields(typed({ task: "7", strict: "false" }))).toEqual({ task: "7", strict: false });
  });

  test("reads a number as people write it, and nothing else as one", () => {
    const read = (budget: string) => typedJsonText(valueOfFields(typed({ budget })).budget);
    expect(["+5", " 007 ", "-.5", "2.", "0", "0.25"].map(read)).toEqual(["5", "7", "-0.5", "2", "0", "0.25"]);
    for (const text of ["0x10", "1,5", ".", "-", "Infinity", "1e"]) expect(() => read(text)).toThrow("takes a number");
  });

  test("takes words or JSON in a field of no known type, and damaged JSON as neither", () => {
    const read = (text: string) => valueOfFields([{ ...fieldsOf({ properties: { a: {} } }, {})[0], text }]).a;
    expect(["2 cats?", "2", "[1]", '"2"'].map(read)).toEqual(["2 cats?", 2, [1], "2"]);
    for (const text of ["[1,", "{a: 1}", "'a'", "True"]) expect(() => read(text)).toThrow("not valid JSON");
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
        expect(JSON.parse(typedJsonText(valueOfFields(fieldsOf(schema, value))))).toEqual(value);
      }),
    );
  });
});

describe("a draft", () => {
  const chat = { name: "The input", chatKey: "messages" };
  const hello = { messages: [{ role: "user", content: "Hello" }] };

  test("opens in the simplest format that holds the whole value", () => {
    expect(draftOf(hello, chat)).toEqual({ format: "Text", text: "Hello" });
    expect(draftOf({ user: "Mina" }, chat).format).toBe("Form");
    expect(draftOf([1, 2], chat).format).toBe("JSON");
    expect(draftOf(undefined, { name: "The input" })).toEqual({ format: "JSON", text: "" });
  });

  test("of a chat opens in Text, with what else the input has", () => {
    const named = { messages: [{ role: "user", name: "Mina", content: "Hello" }], plan: "pro" };
    expect(firstDraft(named, chat)).toMatchObject({ format: "Text", text: "Hello" });
    expect(valueOf(firstDraft(named, chat), chat)).toEqual(named);
    expect(firstDraft({ messages: [...hello.messages, ...hello.messages] }, chat)).toEqual({
      format: "Text",
      text: "",
    });
  });

  test("takes a message's short forms as Text only where the reducer makes messages of them", () => {
    const reduced = { ...chat, schema: { properties: { messages: { langgraph_type: "messages" } } } };
    for (const messages of ["Hello", ["Hello"], [["user", "Hello"]], [["human", "Hello"]]]) {
      expect(draftOf({ messages }, reduced)).toEqual({ format: "Text", text: "Hello" });
      expect(valueOf(draftOf({ messages }, chat), chat)).toEqual({ messages });
    }
    expect(draftOf({ messages: [["system", "Hello"]] }, reduced).format).toBe("Form");
  });

  test("keeps numbers as they were typed, through a form and back", () => {
    const subject = { name: "The input", schema };
    const text = '{"task":"a","budget":1234567890123456781,"rate":1.0}';
    const form = convert({ format: "JSON", text }, "Form", subject);
    expect(typedJsonText(valueOf(form, subject))).toBe(text);
    expect(draftOf(valueOf({ format: "JSON", text: "1.0" }, subject), subject)).toEqual({
      format: "JSON",
      text: "1.0",
    });
  });

  test("changes to any format whatever is typed, and takes plain words along", () => {
    const subject = { ...chat, schema };
    const drafts = (text: string): Draft[] => [
      { format: "Text", text },
      { format: "JSON", text },
      { format: "Form", fields: typed({ budget: text, ids: text }) },
    ];
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.json()), fc.constantFrom("Text", "Form", "JSON"), (text, format) => {
        for (const draft of drafts(text)) expect(convert(draft, format, subject).format).toBe(format);
      }),
    );
    const words: Draft = { format: "JSON", text: "Hello!" };
    expect(convert(words, "Text", subject)).toEqual({ format: "Text", text: "Hello!" });
    expect(valueOf(convert(words, "Form", subject), subject)).toEqual({ task: "Hello!" });
  });

  test("loses a question that was sent, but neither later typing nor several values", () => {
    const form = (texts): Draft => ({ format: "Form", fields: typed(texts) });
    expect(afterSending(form({ task: "Why?" }), form({ task: "Why?" }))).toEqual(form({}));
    expect(afterSending(form({ task: "Why?And" }), form({ task: "Why?" }))).toEqual(form({ task: "And" }));
    const several = form({ task: "Why?", budget: "3" });
    expect(afterSending(several, several)).toBe(several);
  });

  test("keeps its value from text to JSON", () => {
    expect(valueOf(convert({ format: "Text", text: "Hello" }, "JSON", chat), chat)).toEqual(hello);
  });

  test("reads JSON pasted with a byte order mark, and explains bad JSON", () => {
    expect(valueOf({ format: "JSON", text: '\ufeff{"a":\r\n1}' }, chat)).toEqual({ a: 1 });
    expect(() => valueOf({ format: "JSON", text: "{a: 1}" }, chat)).toThrow("The input is not valid JSON");
  });
});
