/** The `NAME.input.json` beside a graph's file. */
import { format, parse } from "node:path";
import { checkedJsonText, NOT_UTF8 } from "../protocol/json-syntax";
import { parseCommentedJson } from "../protocol/typed-json";
import type { Json } from "../protocol/values";
import { errors } from "./errors";
import { isFile, lineAt, readText } from "./files";

export function samplePathOf(graphFile: string): string {
  const { dir, name } = parse(graphFile);
  return format({ dir, name, ext: ".input.json" });
}

/** Nothing if there is no such file. Throws a `UserError` for a damaged one. */
export function readSample(path: string): Json | undefined {
  return isFile(path) ? readJsonFile(path) : undefined;
}

/** With comments, and numbers as they are written. */
export function readJsonFile(path: string): Json {
  const text = readText(path);
  const undecoded = text.indexOf("\uFFFD");
  if (undecoded >= 0) throw errors.badConfig(path, lineAt(text, undecoded), NOT_UTF8);
  return parseCommentedJson(checkedJsonText(path, text));
}
