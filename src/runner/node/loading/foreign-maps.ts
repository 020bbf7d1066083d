/** The source maps of files that an application's own loader or compiler has made, such as tsx, Vitest or tsc. */
import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapPayload } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { SourceLocation } from "../../../protocol/graph";
import type { Place } from "./loaded-files";

const maps = new Map<string, { url: string; map?: SourceMap }>();

export function noteForeignMap(path: string, url: string): void {
  if (maps.get(path)?.url !== url) maps.set(path, { url });
}

export function throughForeignMap({ path, line, column }: Place): SourceLocation | undefined {
  const known = maps.get(path);
  if (!known) return undefined;
  try {
    const isInline = known.url.startsWith("data:");
    const url = isInline ? pathToFileURL(path) : new URL(known.url, pathToFileURL(path));
    const read = (): Buffer => (isInline ? Buffer.from(known.url.split(",")[1]!, "base64") : readFileSync(url));
    known.map ??= new SourceMap(JSON.parse(read().toString()) as SourceMapPayload);
    const entry = known.map.findEntry(line - 1, column - 1);
    if (!("originalLine" in entry)) return undefined;
    // A loader's map is of the file itself, under whatever name.
    const source = isInline && /\.[cm]?tsx?$/.test(path) ? path : fileURLToPath(new URL(entry.originalSource, url));
    return { path: source, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
  } catch {
    // The map is missing, or names no file.
    return undefined;
  }
}
