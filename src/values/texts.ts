/** The texts that a person would say a value has: no ids, metadata, type tags or base64. */
import { replaceBase64 } from "../protocol/embedded";
import type { Fields, ListNode, Value } from "../protocol/values";
import { contentOf, fieldsOf, isListNode, isTagged, spellingOf } from "./forms";
import { keyOf, piecesAt } from "./pieces";

export type Path = (string | number)[];

export interface Text {
  path: Path;
  text: string;
  /** It is the name of an object's member. */
  isKey?: boolean;
}

export interface Contents {
  texts: Text[];
  /** Their items are blobs of their own. */
  lists: { path: Path; list: ListNode }[];
  /** The members that are stored apart, which many values share. */
  parts: { path: Path; key: string; read(): Contents }[];
}

const ROLES = ["human", "user", "ai", "assistant", "tool", "system", "developer"];
const BINARY_TAGS = ["packed", "bytes", "bytearray"];
const MESSAGE_PARTS = ["content", "tool_calls", "invalid_tool_calls", "artifact"];
/** Of a content block or a tool call. */
const MACHINERY =
  /^(type|id|index|status|detail|base64|extras|cache_control|caller)$|_id$|_type$|Type$|signature|^encrypted/i;
/** These hold the user's own data again. */
const ARGUMENTS = ["args", "input"];

export function contentsOf(whole: Value, isInMessage = false): Contents {
  const contents: Contents = { texts: [], lists: [], parts: [] };

  function visitMember(holder: object, key: string | number, path: Path, inMessage: boolean): void {
    const pieces = piecesAt(holder, key);
    const member = (): Value | undefined => (holder as Fields)[key];
    if (!pieces) return visit(member(), [...path, key], inMessage);
    contents.parts.push({
      path: [...path, key],
      key: `${keyOf(pieces)} ${inMessage}`,
      read: () => contentsOf(member()!, inMessage),
    });
  }

  function visit(value: Value | undefined, path: Path, inMessage: boolean): void {
    if (value === undefined || value === null || typeof value === "boolean") return;
    if (typeof value !== "object" || spellingOf(value)) {
      const text = typeof value === "string" ? replaceBase64(value, () => "…") : (spellingOf(value) ?? String(value));
      return void contents.texts.push({ path, text });
    }
    if (isListNode(value)) return void contents.lists.push({ path, list: value });
    if (Array.isArray(value)) {
      const isPair = value.length === 2 && ROLES.includes(value[0] as string) && typeof value[1] !== "number";
      for (let at = Number(isPair); at < value.length; at++) visitMember(value, at, path, inMessage);
      return;
    }
    const fields = fieldsOf(value);
    if (!fields)
      return isTagged(value) && !BINARY_TAGS.includes(value.$lg) ? visit(value.value, path, inMessage) : undefined;
    if (isMessage(value, fields)) {
      for (const part of MESSAGE_PARTS) visitMember(fields, part, path, part !== "artifact");
      return visit(fieldsOf(fields.additional_kwargs)?.reasoning_content, [...path, "reasoning_content"], true);
    }
    for (const key of Object.keys(fields)) {
      if (inMessage && (MACHINERY.test(key) || (key === "data" && fields.type !== "text" && isText(fields, key))))
        continue;
      if (!inMessage && !isTagged(value)) contents.texts.push({ path: [...path, key], text: key, isKey: true });
      visitMember(fields, key, path, inMessage && !ARGUMENTS.includes(key));
    }
  }

  visit(whole, [], isInMessage);
  return contents;
}

function isText(fields: Fields, key: string): boolean {
  return piecesAt(fields, key)?.type === "text" || typeof contentOf(fields[key]!) === "string";
}

function isMessage(value: Value, fields: Fields): boolean {
  if (isTagged(value) && value.$lg === "message") return true;
  return (
    ("content" in fields || "tool_calls" in fields) &&
    [fields.role, fields.type].some((role) => ROLES.includes(role as string))
  );
}

/** Down and up again, so that ß is SS and a final sigma is any other. A dotted capital I is a plain one. */
export function folded(text: string): string {
  return text.normalize().toLowerCase().toUpperCase().replaceAll("I\u0307", "I");
}

/** For folded texts. Any run of white space stands for any other, as a row shows a text on one line. */
export function patternFor(sought: string): RegExp {
  const words = folded(sought).split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"));
}
