/** Finds the source locations in a Node stack or a Python traceback. */
import { cellOfFileName } from "../../src/protocol/cell-names";
import type { SourceLocation } from "../../src/protocol/graph";

const PYTHON_FRAME = /^\s*File "(?<path>[^"<]+)", line (?<line>\d+)/;
const NODE_FRAME =
  /^\s*at (?:async )?(?:[^(]*\()?(?<path>(?:file:\/\/\/|\/|[A-Za-z]:[\\/]).*):(?<line>\d+):(?<column>\d+)\)?\s*$/;
const LIBRARY = /[\\/](node_modules|site-packages)[\\/]/;

function pathOfUrl(url: string): string | undefined {
  try {
    return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  } catch {
    return undefined;
  }
}

/** Where a line of a stack points, if that is the user's own code. */
export function frameLocation(line: string): SourceLocation | undefined {
  const frame = (PYTHON_FRAME.exec(line) ?? NODE_FRAME.exec(line))?.groups;
  const path = frame?.path?.startsWith("file:") ? pathOfUrl(frame.path) : frame?.path;
  if (!frame || !path || LIBRARY.test(path)) return undefined;
  return { ...cellOfFileName(path), line: Number(frame.line), ...(frame.column && { column: Number(frame.column) }) };
}
