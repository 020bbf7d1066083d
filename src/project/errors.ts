/** What can be wrong with a launch configuration or the project that it points at. */
import { UserError } from "../protocol/errors";
import { damagedFile } from "../protocol/json-syntax";

const GRAPH_FORMS =
  "path/file.ts:export, path/file.py:name, path/file.ipynb:name, package.module:name, a file with one graph, or an id in langgraph.json";

export const errors = {
  noFolder: (cwd: string) =>
    new UserError("no-folder", `The project folder ${cwd} does not exist. Set "cwd" to the project's folder.`),

  noFile: (file: string) =>
    new UserError("no-file", `The graph's file ${file} does not exist. Check the path in "graph", and "cwd".`),

  noListedFile: (id: string, file: string, config: string) =>
    new UserError("no-file", `${config} lists "${id}" in ${file}, which does not exist. Correct the path there.`),

  noModule: (module: string, python: string) =>
    new UserError(
      "no-module",
      `The module ${module} is neither in the project nor installed in ${python} as a .py file. Correct its name, install its package, or set "runtimeExecutable" to another interpreter.`,
    ),

  moduleNotSought: (module: string, python: string, cause: string) =>
    new UserError(
      "no-module",
      `${python} could not say where the module ${module} is: ${cause}\nName its file instead, or set "runtimeExecutable" to another interpreter.`,
    ),

  noConfig: (spec: string, cwd: string) =>
    new UserError(
      "no-graph",
      `"${spec}" is not a source file, and there is no langgraph.json in ${cwd} or above it. Name the graph as ${GRAPH_FORMS}.`,
    ),

  unknownId: (id: string, config: string, ids: string[]) =>
    new UserError(
      "no-graph",
      `${config} has no graph "${id}". ` +
        (ids.length > 0 ? `Choose one of: ${ids.join(", ")}.` : `Add it under "graphs", or name it as ${GRAPH_FORMS}.`),
    ),

  badConfig: (path: string, line: number, problem: string) => damagedFile(path, { line, problem }),

  badNotebook: (path: string, line: number, cause: string, remedy = "Restore it, or save it again from Jupyter") =>
    new UserError("bad-notebook", `${path}:${line}: this is not a notebook, as ${cause}. ${remedy}, then try again.`, {
      path,
      line,
    }),

  notebookLanguage: (path: string, language: string) =>
    new UserError(
      "notebook-language",
      `${path} is a notebook in ${language}, and only notebooks in Python can be loaded. ` +
        (/script|deno|slab/i.test(language) ? "Copy its code into a .ts or .js file, and run that. " : "") +
        "If its code is Python, choose a Python kernel for it, and save it.",
    ),

  unreadable: (path: string, code: string | undefined) =>
    new UserError(
      "unreadable",
      code === "ENOENT"
        ? `${path} does not exist. Check its path.`
        : `${path} cannot be read (${code}). Check that it is a file that you may read.`,
    ),

  notText: (path: string) =>
    new UserError("not-text", `${path} has NUL characters, so it is not UTF-8 text. Save it as UTF-8 and run again.`),

  noEnvFile: (path: string) =>
    new UserError("no-env-file", `The env file ${path} does not exist. Create it, or remove "envFile".`),

  badEnvValue: (name: string) =>
    new UserError("bad-env", `The variable ${JSON.stringify(name)} has a NUL character. Remove it and run again.`),

  noRuntimeExecutable: (executable: string) =>
    new UserError(
      "no-runtime",
      `"runtimeExecutable" is ${executable}, but there is no such program, or it may not be run. Give its full path, or remove the attribute to use the project's own.`,
    ),

  unfitRuntime: (runtime: string, found: string, needed: string) =>
    new UserError(
      "unfit-runtime",
      `${runtime} is ${found}, and this graph needs ${needed} or later. Install that, or set "runtimeExecutable" to its path.`,
    ),

  noPython: (cwd: string) =>
    new UserError(
      "no-runtime",
      `Python was not found: ${cwd} has no .venv, no environment is active, and PATH has none. Create a .venv with langgraph in it, or set "runtimeExecutable" to an interpreter.`,
    ),
};
