/** Where functions and errors come from in the user's files. */
import { Session } from "node:inspector";
import { dirname, isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, types } from "node:util";
import type { GraphError, SourceLocation } from "../../../protocol/graph";
import { noteScriptMap, throughFileMap, throughScriptMap } from "./foreign-maps";
import { placeOfInlineFrame } from "./inline-scripts";
import { fileWith, originalLocation, type Place } from "./loaded-files";
import { isLibrary } from "./paths";

const SUBJECT = "langgraph-debugger.subject";
const scriptUrls = new Map<string, string>();

/** The place in the code that runs, which may be a library's. A session on its own thread answers at once. */
export function runningLocation(fn: unknown): Place | undefined {
  if (typeof fn !== "function") return undefined;
  const session = new Session();
  session.connect();
  Reflect.set(globalThis, Symbol.for(SUBJECT), fn);
  try {
    let objectId: string | undefined;
    session.post("Runtime.evaluate", { expression: `globalThis[Symbol.for("${SUBJECT}")]` }, (_error, reply) => {
      objectId = reply?.result.objectId;
    });
    const place = placeOf(session, objectId);
    if (!place) return undefined;
    const own = scriptUrls.has(place.scriptId)
      ? undefined
      : fileWith(Function.prototype.toString.call(fn), place.lineNumber, place.columnNumber);
    if (own) scriptUrls.set(place.scriptId, own);
    if (!scriptUrls.has(place.scriptId)) {
      // Enabling the debugger lists every script, which takes a tenth of a second. It is off again before any of the user's code runs.
      session.on("Debugger.scriptParsed", ({ params: { scriptId, url, sourceMapURL } }) => {
        scriptUrls.set(scriptId, url);
        const path = sourceMapURL ? pathOf(url) : undefined;
        if (path && isUsers(path)) noteScriptMap(path, sourceMapURL!);
      });
      session.post("Debugger.enable");
    }
    const path = pathOf(scriptUrls.get(place.scriptId) ?? "");
    return path ? { path, line: place.lineNumber + 1, column: place.columnNumber + 1 } : undefined;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SUBJECT));
    session.disconnect();
  }
}

interface ScriptPlace {
  scriptId: string;
  lineNumber: number;
  columnNumber: number;
}

function placeOf(session: Session, objectId: string | undefined): ScriptPlace | undefined {
  if (!objectId) return undefined;
  let place: ScriptPlace | undefined;
  let wrapped: string | undefined;
  session.post("Runtime.getProperties", { objectId, ownProperties: true }, (_error, reply) => {
    for (const { name, value } of reply?.internalProperties ?? []) {
      if (name === "[[FunctionLocation]]") place = value?.value as ScriptPlace;
      // A bound function, or a proxy.
      if (name === "[[TargetFunction]]" || name === "[[Target]]") wrapped = value?.objectId;
    }
  });
  return place ?? placeOf(session, wrapped);
}

export function pathOf(script: string): string | undefined {
  if (script.startsWith("file:")) return fileURLToPath(script);
  return isAbsolute(script) ? script : undefined;
}

const isOurs = (path: string): boolean => dirname(path) === __dirname;
const isUsers = (path: string): boolean => !isLibrary(path) && !isOurs(path);

export function functionLocation(fn: unknown): SourceLocation | undefined {
  const place = runningLocation(fn);
  if (!place || !isUsers(place.path)) return undefined;
  const original = throughScriptMap(place) ?? originalLocation(place.path, place.line, place.column);
  // A bundle has libraries in it too.
  return isUsers(original.path) ? original : undefined;
}

const FRAME = /^(\s+at (?:async )?(?:.*? \()??)((?:file:\/\/|\/|[A-Za-z]:\\|\\\\).*):(\d+):(\d+)(\)?)$/;

function parseFrame(text: string): { before: string; place: Place; after: string } | undefined {
  const [, before = "", script = "", line, column, after = ""] = FRAME.exec(text) ?? [];
  const path = pathOf(script);
  if (!path) return undefined;
  const place = { path, line: Number(line), column: Number(column) };
  return { before, place: (isUsers(path) && throughFileMap(place)) || place, after };
}

/**
 * Makes every `error.stack` name the lines that the user wrote and none of the runner's, as a tool's error takes its
 * stack to the model. Node's `--enable-source-maps` would read the map of each library file too, which slows the launch.
 */
export function mapStackTraces(): void {
  const previous = Error.prepareStackTrace as typeof Error.prepareStackTrace | undefined;
  // An early Node 20 maps by itself only while this hook is not set.
  if (process.sourceMapsEnabled && !previous) return;
  Error.prepareStackTrace = (error, allSites) => {
    const sites = allSites.filter((site) => !isOurs(site.getFileName() ?? ""));
    const stack: unknown =
      previous?.(error, sites) ?? [Error.prototype.toString.call(error), ...sites].join("\n    at ");
    if (typeof stack !== "string" || process.sourceMapsEnabled) return stack;
    const lines = stack.split("\n");
    // A message may quote another error's frames, which are mapped already.
    return lines.map((text, index) => (index < lines.length - sites.length ? text : mapFrame(text))).join("\n");
  };
}

function mapFrame(text: string): string {
  const frame = parseFrame(text);
  if (!frame || !isUsers(frame.place.path)) return text;
  const { path, line, column } = originalLocation(frame.place.path, frame.place.line, frame.place.column);
  return `${frame.before}${path}:${line}:${column}${frame.after}`;
}

const DEEPEST_FRAMES = 50;

/** The user's lines on the current stack, innermost first. */
export function userFrames(): SourceLocation[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = DEEPEST_FRAMES;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  const places = stack.split("\n").flatMap((text) => placeOfInlineFrame(text) ?? parseFrame(text)?.place ?? []);
  return places.filter(({ path }) => isUsers(path));
}

/** Library frames that are kept above the user's innermost one: they show what refused the call. */
const LIBRARY_FRAMES = 3;
const MAX_CAUSES = 3;

export function describeError(error: unknown, depth = 0): GraphError {
  if (!types.isNativeError(error) && !(error instanceof Error)) {
    const { name, message } = Object(error) as { name?: unknown; message?: unknown };
    const text = typeof message === "string" ? message : typeof error === "string" ? error : inspect(error);
    return { name: typeof name === "string" ? name : "Error", message: text };
  }
  const [name, message] = [String(error.name), String(error.message)];
  const frames = String(error.stack ?? "")
    .replace(message, "")
    .split("\n")
    .flatMap((text) => {
      const place = parseFrame(text)?.place;
      return place && !isOurs(place.path) ? [{ text, place }] : [];
    });
  const innermost = frames.findIndex(({ place }) => isUsers(place.path));
  const libraryFrames = innermost < 0 ? LIBRARY_FRAMES : Math.min(innermost, LIBRARY_FRAMES);
  const kept = frames.filter(({ place }, index) => index < libraryFrames || isUsers(place.path));
  const cause = error.cause != null && depth < MAX_CAUSES ? describeError(error.cause, depth + 1) : undefined;
  const stack = [`${name}: ${message}`, ...kept.map(({ text }) => text)];
  if (cause) stack.push(`Caused by: ${cause.stack ?? cause.message}`);
  const source = frames[innermost]?.place ?? cause?.source;
  return { name, message, stack: stack.join("\n"), ...(source && { source }) };
}
