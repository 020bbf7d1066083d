/** Finds graphs in a file's text. It runs no code, and looks at the disk only to place the file in its project. */
import { basename, dirname, extname, relative } from "node:path";
import { UserError } from "../protocol/errors";
import { CONFIG_NAME, parseConfig } from "./config";
import { nearestFile } from "./files";
import type { Candidate } from "./scan";
import { scanPython } from "./scan-python";
import { scanScript } from "./scan-script";
import { isPython, listedTarget } from "./graph-place";

export interface FoundGraph {
  name: string;
  /** The value for the launch's `graph`, which holds with this `cwd`. */
  spec: string;
  /** The graph's source file. */
  file: string;
  /** As in `spec`, so `name@N` for a graph whose name a later cell binds again. */
  exportName?: string;
  /** For a Python graph in an installed package, whose `file` is then the langgraph.json that lists it. */
  installedModule?: string;
  /** The notebook's code cell that binds it, from 1. */
  cell?: number;
  /** In the text given, or in that cell, from 1. */
  line: number;
  cwd: string;
}

const PYTHON_MARKERS = ["pyproject.toml", "requirements.txt", "setup.py"];

export function graphsInSource(file: string, text: string): FoundGraph[] {
  const found = unlessTooDeep(() => (isPython(file) ? scanPython([text]) : scanScript(text, /\.[jt]sx$/i.test(file))));
  if (found.length === 0) return [];
  const whole = graphOfFile(file);
  return found.map(({ name, line }) => ({
    ...whole,
    name: name === "default" ? whole.name : name,
    spec: `${whole.spec}:${name}`,
    exportName: name,
    line,
  }));
}

/** `cells` are the code cells. */
export function graphsInNotebook(file: string, cells: string[]): FoundGraph[] {
  const whole = graphOfFile(file);
  return unlessTooDeep(() => scanPython(cells)).map(({ name, cell, line, isRebound }) => {
    const exportName = isRebound ? `${name}@${cell}` : name;
    return { ...whole, name, spec: `${whole.spec}:${exportName}`, exportName, cell, line };
  });
}

/** Generated code may nest deeper than the stack goes. */
function unlessTooDeep(scan: () => Candidate[]): Candidate[] {
  try {
    return scan();
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** Whichever graph the file turns out to have when it is loaded. */
export function graphOfFile(file: string): FoundGraph {
  const marker = nearestFile(dirname(file), CONFIG_NAME, ...(isPython(file) ? PYTHON_MARKERS : ["package.json"]));
  const cwd = dirname(marker ?? file);
  return { name: basename(file, extname(file)), spec: relative(cwd, file).replaceAll("\\", "/"), file, line: 1, cwd };
}

/** One entry stands for the graphs of a damaged file. Launching it says what is wrong. */
export function graphsInConfig(file: string, text: string): FoundGraph[] {
  try {
    const config = parseConfig(file, text);
    return config.graphs.flatMap(({ id, target: spec, line }) => {
      const target = spec && listedTarget(config, spec);
      if (!target) return [];
      const place = target.installedModule ? { ...target, file, exportName: id } : target;
      return [{ name: id, spec: id, ...place, line, cwd: dirname(file) }];
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const line = error.source?.line ?? 1;
    return [{ name: `${CONFIG_NAME} (error in line ${line})`, spec: CONFIG_NAME, file, line, cwd: dirname(file) }];
  }
}
