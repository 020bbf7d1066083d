/** The source maps of files that an application's own loader, compiler or bundler has made, such as tsx, tsc or Next.js. */
import { readFileSync, statSync } from "node:fs";
import { SourceMap, type SourceMapPayload } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Place } from "./loaded-files";
import { isPlainJavaScript } from "./paths";

interface Known {
  url?: string;
  map?: SourceMap;
}

/** As the running code names them. A loader's are in no file. */
const ofScripts = new Map<string, Known>();
const ofFiles = new Map<string, Known & { changedAt: number }>();
let areRead = false;

/** For an application. A loaded graph's files are compiled by the runner. */
export function readForeignMaps(): void {
  areRead = true;
}

export function noteScriptMap(path: string, url: string): void {
  if (areRead) ofScripts.set(path, { url });
}

/** For a place in the code that runs. */
export function throughScriptMap(place: Place): Place | undefined {
  return mapped(place, () => ofScripts.get(place.path));
}

/** For a place in a stack trace, which a loader has mapped already. */
export function throughFileMap(place: Place): Place | undefined {
  const { path } = place;
  if (!areRead || !isPlainJavaScript(path)) return undefined;
  return mapped(place, () => {
    const changedAt = statSync(path).mtimeMs;
    if (ofFiles.get(path)?.changedAt !== changedAt)
      ofFiles.set(path, { changedAt, url: /^\/\/# sourceMappingURL=(\S+)\s*$/m.exec(readFileSync(path, "utf8"))?.[1] });
    return ofFiles.get(path);
  });
}

function mapped({ path, line, column }: Place, find: () => Known | undefined): Place | undefined {
  try {
    const known = find();
    if (!known?.url) return undefined;
    const inline = /^data:.*?,(.*)/.exec(known.url)?.[1];
    const url = inline ? pathToFileURL(path) : new URL(known.url, pathToFileURL(path));
    const read = (): Buffer => (inline ? Buffer.from(inline, "base64") : readFileSync(url));
    known.map ??= new SourceMap(JSON.parse(read().toString()) as SourceMapPayload);
    const entry = known.map.findEntry(line - 1, column - 1);
    if (!("originalLine" in entry)) return undefined;
    // A loader's map is of the file itself, under whatever name.
    const source = isPlainJavaScript(path) ? fileURLToPath(new URL(entry.originalSource, url)) : path;
    return { path: source, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
  } catch {
    // The map is missing, or names no file.
    return undefined;
  }
}
