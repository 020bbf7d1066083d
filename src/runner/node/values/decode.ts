/** Builds JavaScript values again from the form of protocol/values.ts. */
import type { BaseMessage } from "@langchain/core/messages";
import type { Blobs, Hash, Tagged, Value } from "../../../protocol/values";
import { areAlike } from "../../../values/alike";
import { listItems } from "../../../values/blobs";
import { fieldsOf, isListNode, isTagged, mapValues } from "../../../values/forms";
import { readerOf } from "../../../values/pieces";
import { encodeInline } from "./encode";
import type { Libraries } from "../loading/libraries";
import { liveValue } from "./live-values";

type Members = Record<string, unknown>;

export const MESSAGE_CLASSES: Record<string, string> = {
  human: "HumanMessage",
  ai: "AIMessage",
  tool: "ToolMessage",
  system: "SystemMessage",
  function: "FunctionMessage",
  remove: "RemoveMessage",
};

export class Decoder {
  /** With `copy`, no instance is shared with the run, so that whoever gets the value cannot change the run's. */
  constructor(
    private readonly libraries: Libraries,
    private readonly blobs: Blobs,
    private readonly mode: "share" | "copy",
  ) {}

  load(hash: Hash): unknown {
    return this.decode(this.read(hash));
  }

  private readonly read = readerOf((hash) => {
    const text = this.blobs[hash];
    if (text === undefined) throw new Error(`The host sent no value for ${hash}.`);
    return text;
  });

  decode(value: Value): unknown {
    if (Array.isArray(value)) return value.map((item) => this.decode(item));
    if (isListNode(value)) return listItems(value, this.read).map((item) => this.load(item));
    if (isTagged(value)) return this.decodeTagged(value);
    const fields = fieldsOf(value);
    return fields ? mapValues(fields, (field) => this.decode(field)) : value;
  }

  private decodeTagged(tagged: Tagged): unknown {
    const members = mapValues(tagged.fields ?? {}, (field) => this.decode(field));
    switch (tagged.$lg) {
      case "undefined":
        return undefined;
      case "opaque":
        return liveValue(tagged.meta);
      case "message":
        return this.decodeMessage(members, tagged.meta === "chunk");
      case "send":
        return Object.assign(new this.libraries.langgraph.Send(String(members.node), members.args), members);
      case "document":
        return Object.assign(new this.libraries.documents.Document({ pageContent: "" }), members);
      case "prompt":
        return tagged.label === "ChatPromptValue"
          ? new this.libraries.prompts.ChatPromptValue(members.messages as BaseMessage[])
          : new this.libraries.prompts.StringPromptValue(String(members.value));
      case "error":
        return this.decodeInstance(tagged, blankError(members), members);
      case "instance":
        return this.decodeInstance(tagged, {}, members);
    }
    if (tagged.fields) return members;
    const content = this.decode(tagged.value ?? null);
    try {
      return rebuild(tagged, content);
    } catch {
      // An edit has made it something else, such as "soon" for a date.
      return content;
    }
  }

  private decodeMessage({ type, ...members }: Members, isChunk: boolean): BaseMessage {
    const classes = this.libraries.messages as unknown as Record<string, new (fields: Members) => BaseMessage>;
    const name = MESSAGE_CLASSES[String(type)] ?? "ChatMessage";
    const Message = classes[isChunk ? `${name}Chunk` : name] ?? classes.ChatMessage!;
    // The constructors work some fields out again, such as a chunk's tool calls, and that would undo an edit.
    const message = Object.assign(new Message({ content: "", ...members }), members);
    Object.assign(message.lc_kwargs, members);
    return message;
  }

  private decodeInstance(tagged: Tagged, blank: object, members: Members): unknown {
    const live = liveValue(tagged.meta);
    if (typeof live !== "object" || live === null) return Object.assign(blank, members);
    if (this.mode === "share" && areAlike(this.read, encodeInline(live), tagged)) return live;
    return Object.setPrototypeOf(Object.assign(blank, members), Object.getPrototypeOf(live) as object);
  }
}

const ERROR_CLASSES = [TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError];

/** What an error has from its constructor is not enumerable, and an assignment leaves it so. */
function blankError(members: Members): Error {
  const Class = ERROR_CLASSES.find(({ name }) => name === members.name) ?? Error;
  const error = new Class(String(members.message), "cause" in members ? { cause: members.cause } : undefined);
  return Object.defineProperty(error, "name", { value: members.name, writable: true, configurable: true });
}

function bytesOf(label: string | undefined, base64: string): unknown {
  if (label === "Buffer") return Buffer.from(base64, "base64");
  const bytes = new Uint8Array(Buffer.from(base64, "base64"));
  return label === "ArrayBuffer" ? bytes.buffer : label === "DataView" ? new DataView(bytes.buffer) : bytes;
}

function rebuild({ $lg, label, meta }: Tagged, content: unknown): unknown {
  const text = content as string;
  switch ($lg) {
    case "number":
      if (content === 0 && meta === "negative") return -0;
      return /^(NaN|-?Infinity)$/.test(text) ? Number(text) : content;
    case "literal":
      return Number(text);
    case "bigint":
      return BigInt(text);
    case "date":
      if (content === null) return new Date(NaN);
      return Number.isNaN(Date.parse(text)) ? content : new Date(text);
    case "set":
      return new Set(content as unknown[]);
    case "map":
      return new Map(content as [unknown, unknown][]);
    case "bytes":
      return bytesOf(label, text);
    case "numbers":
      return /^\w+\d+\w*Array$/.test(label ?? "")
        ? Reflect.construct(Reflect.get(globalThis, label!), [content])
        : content;
    case "regexp":
      return Object.assign(new RegExp(text.slice(1, text.lastIndexOf("/")), text.slice(text.lastIndexOf("/") + 1)), {
        lastIndex: meta ?? 0,
      });
    case "query":
      return new URLSearchParams(text);
    case "url":
      return new URL(text);
    case "overwrite":
      return { __overwrite__: content };
    default:
      return content;
  }
}
