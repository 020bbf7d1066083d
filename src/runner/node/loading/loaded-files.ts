/** The user's files that this process has loaded, and where their compiled lines came from. */
import { SourceMap, type SourceMapPayload } from "node:module";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { SourceLocation } from "../../../protocol/graph";
import type { LoadedFile } from "./module-code";

export type Place = Required<Omit<SourceLocation, "cell">>;

const files = new Map<string, LoadedFile & { map?: SourceMap }>();
let reports: MessagePort | undefined;

export function addLoadedFile({ file, mappings, code }: LoadedFile): void {
  files.set(file, { file, mappings, code });
}

/** A port on which the ES module hooks report their files. */
export function openReports(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  reports = port1;
  return port2;
}

function receiveReports(): void {
  for (let report; reports && (report = receiveMessageOnPort(reports));) addLoadedFile(report.message as LoadedFile);
}

export function loadedFiles(): string[] {
  receiveReports();
  return [...files.keys()];
}

/** The one file whose running code has this text around that place, which counts from 0. */
export function fileWith(text: string, line: number, column: number): string | undefined {
  receiveReports();
  const found = [...files.values()].filter(({ code = "" }) => {
    if (!code.includes(text)) return false;
    const offset = code.split("\n", line).reduce((sum, above) => sum + above.length + 1, column);
    const start = code.lastIndexOf(text, offset);
    return start >= 0 && offset < start + text.length;
  });
  return found.length === 1 ? found[0]!.file : undefined;
}

/** From a place in the code that runs to the place in the file that the user wrote. */
export function originalLocation(path: string, line: number, column: number): SourceLocation {
  receiveReports();
  const loaded = files.get(path);
  if (!loaded?.mappings) return { path, line, column };
  return mapBack((loaded.map ??= sourceMapOf(loaded.mappings)), { path, line, column });
}

export function sourceMapOf(mappings: string): SourceMap {
  return new SourceMap({ version: 3, sources: [""], names: [], mappings } as unknown as SourceMapPayload);
}

export function mapBack(map: SourceMap, place: Place): SourceLocation {
  const entry = map.findEntry(place.line - 1, place.column - 1);
  if (!("originalLine" in entry)) return place;
  return { path: place.path, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
}
