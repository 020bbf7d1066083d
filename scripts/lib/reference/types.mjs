/** The protocol's types as TypeScript text: those that are declared, and those that a zod schema gives. */
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { root } from "../shell.mjs";

// An import would first search all of TypeScript's text for its exports.
const ts = createRequire(import.meta.url)("typescript");

const FOLDER = path.join(root, "src/protocol/client");
const INFERRED = ["sourceLocation", "graphError", "givenSettings", "usage", "storeItem"];

const capitalised = (name) => name[0].toUpperCase() + name.slice(1);
const textOf = (node) => node.getText().replace(/^export /, "");

export class Types {
  /** The text of each, by its name. */
  declarations = new Map();
  /** The type of each response's body and each event's, by its name. */
  responses = new Map();
  events = new Map();

  constructor(sources) {
    this.named = new Map([...INFERRED, "json", "jsonObject"].map((name) => [sources[name], capitalised(name)]));
    for (const file of readdirSync(FOLDER)) {
      const text = readFileSync(path.join(FOLDER, file), "utf8").replaceAll("\r\n", "\n");
      const { statements } = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
      for (const node of statements)
        if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) this.#add(node);
    }
    for (const name of INFERRED) {
      const members = this.#members(sources[name].shape).map((member) => `  ${member};\n`);
      this.declarations.set(capitalised(name), `interface ${capitalised(name)} {\n${members.join("")}}`);
    }
  }

  #add(node) {
    const name = node.name.text;
    if (name.endsWith("Bodies")) {
      const bodies = name === "EventBodies" ? this.events : this.responses;
      for (const { name, type } of node.members) {
        if (!["Done", "Record<string, never>"].includes(type.getText())) bodies.set(name.text, textOf(type));
      }
    } else {
      const comment = node.jsDoc?.at(-1)?.getText();
      this.declarations.set(name, [comment, textOf(node)].filter(Boolean).join("\n"));
    }
  }

  /** The declared types that a text names outside its comments and strings. */
  namedIn(text) {
    const words = text.replace(/\/\*[\s\S]*?\*\/|".*?"/g, "").match(/\b[A-Z]\w+/g);
    return [...new Set(words)].filter((word) => this.declarations.has(word));
  }

  /** What a client may send for a schema. */
  of(schema) {
    if (this.named.has(schema)) return this.named.get(schema);
    const { type, innerType, element, options, shape, in: input } = schema.def;
    if (["string", "number", "boolean"].includes(type)) return type;
    if (type === "optional") return this.of(innerType);
    if (type === "nullable") return `${this.of(innerType)} | null`;
    if (type === "pipe") return this.of(input);
    if (type === "enum") return schema.options.map((value) => JSON.stringify(value)).join(" | ");
    if (type === "union") return options.map((option) => this.of(option)).join(" | ");
    if (type === "array") return element.def.type === "union" ? `(${this.of(element)})[]` : `${this.of(element)}[]`;
    if (type === "object") return `{ ${this.#members(shape).join("; ")} }`;
    throw new Error(`The reference cannot write a schema of the type ${type}.`);
  }

  #members(shape) {
    return Object.entries(shape).map(([name, schema]) => `${marked(name, schema)}: ${this.of(schema)}`);
  }
}

export const marked = (name, schema) => (schema.def.type === "optional" ? `${name}?` : name);
