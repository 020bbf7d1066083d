/** Turns the text that names a graph into a file and an export. */
import { dirname } from "node:path";
import type { ProjectConfig } from "./config";
import { absolute, isFile, isFolder } from "./files";

export interface GraphPlace {
  file: string;
  /** In a notebook it may be `name@N`. */
  exportName?: string;
  /** A Python module that is not in the project. Only the interpreter knows its file, and `file` stands in for it. */
  installedModule?: string;
}

export function isPython(file: string): boolean {
  return /\.py$/i.test(file) || isNotebook(file);
}

export function isNotebook(file: string): boolean {
  return /\.ipynb$/i.test(file);
}

/** `file` or `file:export`. The extension tells the two colons of `C:\graph.ts:agent` apart. */
export function fileTarget(base: string, spec: string): GraphPlace | undefined {
  const [, path, exportName] = /^(.+\.(?:[cm]?[jt]s|[jt]sx|py|ipynb))(?::([^:/\\]*))?$/i.exec(spec.trim()) ?? [];
  return path ? { file: absolute(base, path), exportName: exportName?.trim() || undefined } : undefined;
}

/** An entry of `graphs`, which for Python may also be `package.module:name`. */
export function listedTarget(config: ProjectConfig, spec: string): GraphPlace | undefined {
  return placeIn(dirname(config.path), importPathsOf(config), spec);
}

export function placeIn(folder: string, importPaths: string[], spec: string): GraphPlace | undefined {
  const asFile = fileTarget(folder, spec);
  const [, module, exportName] = /^(\p{ID_Continue}+(?:\.\p{ID_Continue}+)*):([\p{ID_Continue}.]+)$/u.exec(spec) ?? [];
  if (!module || (asFile && (isFile(asFile.file) || isNotebook(asFile.file)))) return asFile;
  const stem = module.replaceAll(".", "/");
  const file = [...importPaths, folder]
    .flatMap((root) => [root, absolute(root, "src")])
    .flatMap((root) => [absolute(root, `${stem}.py`), absolute(root, `${stem}/__init__.py`)])
    .find(isFile);
  if (file) return { file, exportName };
  return asFile ?? { file: absolute(folder, `${module}.py`), exportName, installedModule: module };
}

/** The entries of `dependencies` that are folders. The others name packages. */
export function importPathsOf(config: ProjectConfig): string[] {
  return config.dependencies.map((entry) => absolute(dirname(config.path), entry)).filter(isFolder);
}
