/** All the graphs under a folder, from its langgraph.json files, scripts and notebooks. It runs none of them. */
import { type Dirent, readdirSync } from "node:fs";
import { basename, extname, join, relative, sep } from "node:path";
import { UserError } from "../protocol/errors";
import { CONFIG_NAME, parseConfig } from "./config";
import { type FoundGraph, graphsInNotebook, graphsInSource } from "./discovery";
import { errors } from "./errors";
import { absolute, isFile, isFolder, nearestFile, readText } from "./files";
import { isNotebook, listedTarget } from "./graph-place";
import { readNotebook } from "./notebook";
import { isPythonEnvironment, SKIPPED_FOLDERS, SOURCE_ENDINGS } from "./skipped-folders";

export interface ProjectGraph {
  name: string;
  /** What names it in a command that runs in the folder. */
  graph: string;
  file: string;
  /** Where `file` binds it. In a notebook, the line of `cell`. */
  line: number;
  cell?: number;
}

/** Those of a langgraph.json come first, and only under their ids. `problems` names the files that were passed over. */
export function listGraphs(folder: string): { graphs: ProjectGraph[]; problems: string[] } {
  const cwd = absolute(process.cwd(), folder);
  if (!isFolder(cwd)) throw errors.noFolder(cwd);
  const problems: string[] = [];
  const unlessDamaged = <Found>(read: () => Found[]): Found[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(error.message);
      return [];
    }
  };
  const filesUnder = (parent: string): string[] =>
    unlessDamaged(() => entriesOf(parent)).flatMap((entry) => {
      const path = join(parent, entry.name);
      // A link to a folder is not followed, as it may lead in a circle.
      if (!entry.isDirectory()) return entry.isFile() || (entry.isSymbolicLink() && isFile(path)) ? [path] : [];
      return SKIPPED_FOLDERS.includes(entry.name) || isPythonEnvironment(path) ? [] : filesUnder(path);
    });
  const specOf = (file: string, exportName: string | undefined): string =>
    relative(cwd, file).replaceAll(sep, "/") + (exportName ? `:${exportName}` : "");

  const files = filesUnder(cwd);
  const found = files.flatMap((file) => unlessDamaged(() => graphsInFile(file)));
  const unlisted = new Set(found);
  const ownConfig = nearestFile(cwd, CONFIG_NAME);
  const configs = new Set([ownConfig ?? [], files.filter((file) => basename(file) === CONFIG_NAME)].flat());
  const listedIn = (path: string): ProjectGraph[] => {
    const config = parseConfig(path, readText(path));
    return config.graphs.flatMap(({ id, target: spec, line }): ProjectGraph[] => {
      const target = spec && listedTarget(config, spec);
      if (!target) return [];
      const { file, exportName, installedModule } = target;
      // An id holds only in its own project's folder.
      const graph = path === ownConfig ? id : installedModule ? spec : specOf(file, exportName);
      if (installedModule) return [{ name: id, graph, file: path, line }];
      if (!isFile(file)) {
        problems.push(errors.noListedFile(id, file, path).message);
        return [];
      }
      const own = found.findLast((each) => each.file === file && (!exportName || each.exportName === exportName));
      if (own) unlisted.delete(own);
      return [{ name: id, graph, file, line: own?.line ?? 1, cell: own?.cell }];
    });
  };
  const listed = [...configs].flatMap((path) => unlessDamaged(() => listedIn(path)));
  const others = [...unlisted].map(({ name, file, exportName, line, cell }) => {
    return { name, graph: specOf(file, exportName), file, line, cell };
  });
  return { graphs: [...listed, ...others], problems };
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => a.name.localeCompare(b.name, "en"));
  } catch (error) {
    throw errors.unreadable(folder, (error as NodeJS.ErrnoException).code);
  }
}

function graphsInFile(file: string): FoundGraph[] {
  // macOS leaves such a file beside each one that it copies to a foreign disk.
  if (basename(file).startsWith("._")) return [];
  if (isNotebook(file)) return graphsInNotebook(file, readNotebook(file));
  return SOURCE_ENDINGS.includes(extname(file).slice(1).toLowerCase()) ? graphsInSource(file, readText(file)) : [];
}
