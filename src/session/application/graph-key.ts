/** Which graph a thread of an application belongs to, and whether a file would give that graph by itself. */
import { join } from "node:path";
import { compilePlace } from "../../project/compile-place";
import { absolute, isFile, readText } from "../../project/files";
import { fileTarget, isPython, type GraphPlace } from "../../project/graph-place";
import { listedPlace } from "../../project/resolve";
import { scanPython } from "../../project/scan-python";
import { scanScript } from "../../project/scan-script";
import type { Status } from "../../protocol/client/status";
import type { CallBegan } from "../../protocol/runner/application";
import { identityOf } from "../targets/identity";

type Identity = Status["graph"];

export function identityOfCall(cwd: string, { origin, shape }: CallBegan): Identity {
  const listed = origin.graphId === undefined ? undefined : listedPlace(origin.graphId, cwd);
  if (listed?.exportName) return identityOf({ cwd, ...listed }, listed.exportName);
  // A library may have compiled it, with none of the user's code on the stack.
  const unplaced = {
    file: join(cwd, "application"),
    name: (origin.graphId ?? shape.name ?? "graph").replace(/[:/\\]/g, "_"),
  };
  const { file, name } = origin.place ?? compilePlace(origin.frames ?? []) ?? unplaced;
  return identityOf({ cwd, file: absolute(cwd, file) }, name);
}

/** From a key, or from any other way in which a launch names one graph. */
export function identityNamed(cwd: string, graph: string): Identity {
  const [, path = graph, name = ""] = /^(.*):([^:]*)$/.exec(graph) ?? [];
  const place: GraphPlace = fileTarget(cwd, graph) ?? listedPlace(graph, cwd) ?? { file: absolute(cwd, path) };
  return identityOf({ cwd, ...place }, place.exportName ?? name);
}

/** A runner would call any function that it is named, also one that starts the whole application. */
export function mayBeLoaded({ key, file }: Identity): boolean {
  const name = key.slice(key.lastIndexOf(":") + 1);
  if (!isFile(file) || !/^[\p{ID_Continue}$]+$/u.test(name) || name === "anonymous") return false;
  const text = readText(file);
  const word = name.replaceAll("$", "\\$");
  const isFunction = new RegExp(
    `(?:def|function\\*?)\\s+${word}\\b|\\b${word}\\s*=\\s*(?:async\\b|function\\b|\\(.*=>)`,
  );
  if (!isFunction.test(text)) return true;
  const graphs = isPython(file) ? scanPython([text]) : scanScript(text, file.endsWith("x"));
  return graphs.some((graph) => graph.name === name);
}
