/** The file of named settings. A change leaves the rest of its text, with comments and line ends, as it was. */
import { readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createScanner, parseTree, type Node } from "jsonc-parser";
import type { GivenSettings, SettingSet } from "../protocol/client/settings";
import { UserError } from "../protocol/errors";
import { checkedJsonText, NOT_UTF8, RELAXED } from "../protocol/json-syntax";
import { parseCommentedJson, typedJsonText } from "../protocol/typed-json";
import type { JsonObject } from "../protocol/values";
import { errors } from "./errors";
import { isFile, lineAt, readText, statsOf } from "./files";

const FILE_NAME = "langgraph-debugger.settings.json";
const PARTS = ["configurable", "context"];
const EXAMPLE = '{ "Small model": { "context": { "model": "small" } } }';

interface Entry {
  set: SettingSet;
  key: Node;
  value: Node;
}

interface Document {
  text: string;
  root: Node;
  entries: Entry[];
}

const setErrors = {
  taken: (name: string) => new UserError("name-taken", `A set is already named "${name}". Choose another name.`),
  unknown: (name: string, { entries }: Document) =>
    new UserError(
      "unknown-set",
      `${FILE_NAME} has no set "${name}". It has: ${entries.map(({ set }) => set.name).join(", ") || "none"}.`,
    ),
  unwritable: (path: string, code: string | undefined) =>
    new UserError(
      "unwritable",
      `${path} cannot be written (${code}), and is as it was. Check that you may write there.`,
    ),
};

export function setsFileOf(cwd: string): string {
  return join(cwd, FILE_NAME);
}

/** Like the changes below, it throws a `UserError` for a damaged file. */
export function readSets(path: string): SettingSet[] {
  return read(path).entries.map(({ set }) => set);
}

export function saveSet(path: string, name: string, settings: GivenSettings, replace: boolean): void {
  const { text, root, entries } = read(path);
  const old = entries.find(({ set }) => set.name === name);
  if (old && !replace) throw setErrors.taken(name);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const value = typedJsonText(settings as JsonObject, 1).replace(
    /\n( *)/g,
    (_, depth: string) => eol + indent.repeat(depth.length + 1),
  );
  if (old) return write(path, spliced(text, old.value.offset, endOf(old.value), value));

  // After the comments that follow the last set.
  const closing = endOf(root) - 1;
  const before = text.slice(0, closing).trimEnd();
  const added = `${before}${eol}${indent}${JSON.stringify(name)}: ${value}${eol}${text.slice(closing)}`;
  const last = entries.at(-1)?.value;
  const needsComma = last && commaAfter(text, last) === undefined;
  write(path, needsComma ? spliced(added, endOf(last), endOf(last), ",") : added);
}

export function renameSet(path: string, name: string, to: string): void {
  const document = read(path);
  const { key } = entryOf(document, name);
  if (to !== name && document.entries.some(({ set }) => set.name === to)) throw setErrors.taken(to);
  write(path, spliced(document.text, key.offset, endOf(key), JSON.stringify(to)));
}

/** The library's own removal would take the neighbours' comments too. */
export function deleteSet(path: string, name: string): void {
  const document = read(path);
  const { text, entries } = document;
  const entry = entryOf(document, name);
  const [own, earlier] = [entry, entries[entries.indexOf(entry) - 1]].map((at) => at && commaAfter(text, at.value));
  const without = (whole: string, at: number | undefined): string =>
    at === undefined ? whole : spliced(whole, at, at + 1, "");
  const [head, tail] = [text.slice(0, entry.key.offset), without(text, own).slice(endOf(entry.value))];
  const hasOwnLines = /^[ \t]*\r?\n/.test(tail);
  const rest = (hasOwnLines ? head.replace(/\r?\n[ \t]*$/, "") : head) + tail;
  write(path, own === undefined ? without(rest, earlier) : rest);
}

function read(path: string): Document {
  const source = statsOf(path) ? readText(path) : "";
  const undecoded = source.indexOf("\uFFFD");
  if (undecoded >= 0) throw errors.badConfig(path, lineAt(source, undecoded), NOT_UTF8);
  const text = checkedJsonText(path, source.trim() === "" ? "{}\n" : source);
  const root = parseTree(text, [], RELAXED)!;
  const damaged = (at: Node, problem: string): UserError => errors.badConfig(path, lineAt(text, at.offset), problem);
  const membersOf = (node: Node, what: string): Node[][] => {
    if (node.type !== "object") throw damaged(node, `${what} must be a JSON object, as in ${EXAMPLE}`);
    return node.children!.map(({ children }) => children!);
  };

  const entries: Entry[] = [];
  for (const [key, value] of membersOf(root, "the whole")) {
    const name = key!.value as string;
    if (entries.some(({ set }) => set.name === name)) throw damaged(key!, "an earlier set has this name too");
    for (const [part, members] of membersOf(value!, "a set")) {
      if (!PARTS.includes(part!.value as string)) throw damaged(part!, 'a set has only "configurable" and "context"');
      membersOf(members!, `"${part!.value}"`);
    }
    const settings = parseCommentedJson(text.slice(value!.offset, endOf(value!))) as GivenSettings;
    entries.push({ set: { ...settings, name, line: lineAt(text, key!.offset) }, key: key!, value: value! });
  }
  return { text, root, entries };
}

/** Through a second file, so that a full disk leaves the old one whole. */
function write(path: string, text: string): void {
  const exists = isFile(path);
  const real = exists ? realpathSync(path) : path;
  const draft = `${real}.${process.pid}.tmp`;
  try {
    const mark = exists && readFileSync(real, "utf8").startsWith("\uFEFF") ? "\uFEFF" : "";
    writeFileSync(draft, mark + text);
    renameSync(draft, real);
  } catch (error) {
    rmSync(draft, { force: true });
    throw setErrors.unwritable(path, (error as NodeJS.ErrnoException).code);
  }
}

function entryOf(document: Document, name: string): Entry {
  const entry = document.entries.find(({ set }) => set.name === name);
  if (!entry) throw setErrors.unknown(name, document);
  return entry;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function spliced(text: string, start: number, end: number, by: string): string {
  return text.slice(0, start) + by + text.slice(end);
}
