/** Writes recorded values as TypeScript expressions: those that a node is given, and those that it should return. */
import type { Code } from "../../../../protocol/runner/methods";
import type { Fields, Json, Tagged, Value } from "../../../../protocol/values";
import { fieldsOf, isAbsent, isObject, isTagged } from "../../../../values/forms";
import { MESSAGE_CLASSES } from "../../values/decode";
import { encodeInline } from "../../values/encode";
import { around, list, quoted, record } from "./code";
import type { Imports } from "./imports";

type Role = "given" | "reply" | "expected";

export class Literals {
  constructor(private readonly imports: Imports) {}

  of(value: Value, role: Role): Code {
    if (typeof value === "string") return quoted(value);
    if (Array.isArray(value)) return list(value.map((item) => this.of(item, role)));
    if (isTagged(value)) return this.tagged(value, role);
    return isObject(value) ? this.members(fieldsOf(value)!, role) : String(value);
  }

  /** Plain JSON, in which a `$lg` key means nothing. */
  readonly json = (value: Json): Code => this.of(encodeInline(value), "given");

  members(fields: Fields, role: Role): Code {
    const present = Object.entries(fields).filter(([, field]) => role !== "expected" || !isAbsent(field));
    return record(present.map(([key, field]) => [key, this.of(field, role)]));
  }

  private tagged(tagged: Tagged, role: Role): Code {
    const { $lg, fields, label = "", value = null } = tagged;
    if ($lg === "message") return this.message(tagged, role);
    if ($lg === "undefined") return "undefined";
    if ($lg === "opaque") return "undefined /* not recorded */";
    if ($lg === "overwrite") return record([["__overwrite__", this.of(value, role)]]);
    if ($lg === "number" && value === 0 && tagged.meta === "negative") return "-0";
    if (!fields) return this.builtIn($lg, label, value, role);
    const members = this.members(fields, role);
    if ($lg === "object" || role === "expected") return members;
    if ($lg === "document")
      return around(`new ${this.imports.use("@langchain/core/documents", "Document")}(`, members, ")");
    if ($lg === "prompt") {
      const name = this.imports.use(
        "@langchain/core/prompt_values",
        fields.messages ? "ChatPromptValue" : "StringPromptValue",
      );
      return around(`new ${name}(`, this.of(fields.messages ?? fields.value ?? "", role), ")");
    }
    if ($lg === "error") return around("Object.assign(new Error(), ", members, ")");
    const ownClass = this.imports.useClass(label);
    return ownClass ? around(`Object.assign(Object.create(${ownClass}.prototype), `, members, ")") : members;
  }

  private builtIn(tag: string, label: string, value: Value, role: Role): Code {
    const content = this.of(value, role);
    if (tag === "set" || tag === "map") return around(`new ${tag === "set" ? "Set" : "Map"}(`, content, ")");
    if (tag === "numbers" && /^\w+Array$/.test(label)) return around(`new ${label}(`, content, ")");
    if (tag === "date") return value === null ? "new Date(NaN)" : around("new Date(", content, ")");
    if (typeof value !== "string") return content;
    const end = value.lastIndexOf("/");
    const bytes = `Buffer.from(${quoted(value)}, "base64")`;
    const memory = `new Uint8Array(${bytes}).buffer`;
    const holders = new Map(
      Object.entries({ Buffer: bytes, ArrayBuffer: memory, DataView: `new DataView(${memory})` }),
    );
    const forms: Record<string, string> = {
      number: `Number(${quoted(value)})`,
      bigint: `BigInt(${quoted(value)})`,
      url: `new URL(${quoted(value)})`,
      regexp: `new RegExp(${quoted(value.slice(1, end))}, ${quoted(value.slice(end + 1))})`,
      query: `new URLSearchParams(${quoted(value)})`,
      bytes: holders.get(label) ?? `new Uint8Array(${bytes})`,
    };
    return Object.hasOwn(forms, tag) ? forms[tag]! : content;
  }

  /** Only a reply stays a chunk, which a node that streams it may join to others. */
  private message({ fields, meta }: Tagged, role: Role): Code {
    const { type, ...rest } = fields!;
    const name =
      (MESSAGE_CLASSES[String(type)] ?? "ChatMessage") + (role === "reply" && meta === "chunk" ? "Chunk" : "");
    return around(`new ${this.imports.use("@langchain/core/messages", name)}(`, this.members(rest, role), ")");
  }
}
