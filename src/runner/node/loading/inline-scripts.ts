/** Frames of a CommonJS file that an ES module imports under tsx. It runs minified, from a `data:` URL with no source map. */
import { readFileSync } from "node:fs";
import type { Place } from "./loaded-files";

const FRAME = /data:text\/javascript,(\S*)\?filePath=([^\s:&]+)\S*:(\d+):(\d+)\)?$/;
const COMMENT = /^\s*(?:\/\/.*|\/\*[^]*?\*\/)/gm;

/** Calls keep their names and their order, so the third of `compile` in the URL is the third in the file. */
export function placeOfInlineFrame(frame: string): Place | undefined {
  const [, script, file, line, column] = FRAME.exec(frame) ?? [];
  if (!script) return undefined;
  try {
    const [code, path] = [decodeURIComponent(script), decodeURIComponent(file!)];
    const offset = code
      .split("\n", Number(line) - 1)
      .reduce((sum, above) => sum + above.length + 1, Number(column) - 1);
    // An imported function is called as `(0,module.name)(`, with the frame at the last bracket.
    const calls = [...code.matchAll(/(?<![\w$])([\w$]+)\)?\(/g)];
    const own = calls.find((call) => call.index <= offset && offset < call.index + call[0].length);
    if (!own) return undefined;
    const earlier = calls.filter((call) => call[1] === own[1] && call.index < own.index).length;

    const text = readFileSync(path, "utf8").replace(COMMENT, (comment) => comment.replace(/./g, " "));
    const written = new RegExp(`(?<![\\w$])${own[1]!.replaceAll("$", "\\$")}\\s*(?:<[^()]*>\\s*)?\\(`, "g");
    const found = [...text.matchAll(written)][earlier];
    const lines = found && text.slice(0, found.index).split("\n");
    return lines && { path, line: lines.length, column: lines.at(-1)!.length + 1 };
  } catch {
    // The file has gone since.
    return undefined;
  }
}
