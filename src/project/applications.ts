/** The commands that may start a project's application, found by reading its files. */
import { basename, dirname, extname, join, relative, sep } from "node:path";
import { parse } from "jsonc-parser";
import { CONFIG_NAME, parseConfig } from "./config";
import { foldersUp, isFile, isInside, readText } from "./files";

export interface FoundApplication {
  command: string[];
  cwd: string;
  /** The file that tells of it. */
  file: string;
  kind: "server" | "script" | "tests" | "chore";
  /** What a package's script runs. */
  runs?: string;
}

type Start = Omit<FoundApplication, "file">;

export const PROJECT_FILES = ["package.json", "pyproject.toml", CONFIG_NAME];
const PYTHON_PROJECT_FILES = ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile", CONFIG_NAME];
const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

const SERVER_SCRIPT = /^(dev|start|serve|server|api|watch|worker)\b/;
const CHORE_SCRIPT = /^(build|lint|format|fmt|clean|check|type-?check|types|tsc|prettier|release|deploy|publish)\b/;
const LIFECYCLE_SCRIPT = /^(pre|post)?(install|prepare|publishOnly|pack|version)$/;

/** At the top level it is the application, and inside a function that is its factory. */
const SERVER = /^([ \t]*)(\w+)(?:\s*:\s*[\w.]+)?\s*=\s*(?:\w+\.)?(FastAPI|Starlette|Litestar|Quart|Flask)\(/m;
const MAIN_GUARD = /^if\s+__name__\s*==\s*["']__main__["']/m;

/** `root` is the folder of the workspace, above which no project is looked for. It throws for a damaged file. */
export function applicationsIn(file: string, text: string, root: string): FoundApplication[] {
  const [name, cwd] = [basename(file), dirname(file)];
  const startsOf = (): Start[] => {
    if (name === "package.json") return packageScripts(cwd, text);
    if (name === "pyproject.toml") return pythonScripts(cwd, text);
    if (name === CONFIG_NAME) return [developmentServer(file, text)];
    return extname(name) === ".py" ? pythonEntries(file, text, root) : [];
  };
  return startsOf().map((start) => ({ ...start, file }));
}

/** How to run a source file by itself. Node 20 reads no TypeScript, so that needs the project's `tsx`. */
export function fileAsApplication(file: string, root: string): FoundApplication | undefined {
  if (extname(file) === ".py") return { ...pythonMain(file, root), file };
  if (!/\.[cm]?[jt]s$/.test(file)) return undefined;
  const cwd = projectOf(file, root, ["package.json"]);
  const hasTsx = foldersUp(cwd).some((folder) => isFile(join(folder, "node_modules/tsx/package.json")));
  const loader = /ts$/.test(file) && hasTsx ? ["--import", "tsx"] : [];
  return { command: ["node", ...loader, pathFrom(cwd, file)], cwd, file, kind: "script" };
}

function packageScripts(cwd: string, text: string): Start[] {
  const { scripts } = (parse(text) ?? {}) as { scripts?: Record<string, unknown> | null };
  const names = Object.keys(scripts ?? {}).filter((name) => typeof scripts![name] === "string");
  const isHook = (name: string): boolean =>
    LIFECYCLE_SCRIPT.test(name) || names.some((other) => name === `pre${other}` || name === `post${other}`);
  const kindOf = (name: string): Start["kind"] =>
    SERVER_SCRIPT.test(name) ? "server" : /^test\b/.test(name) ? "tests" : CHORE_SCRIPT.test(name) ? "chore" : "script";
  const manager = packageManagerOf(cwd);
  return names
    .filter((name) => !isHook(name))
    .map((name) => ({ command: [manager, "run", name], cwd, kind: kindOf(name), runs: scripts![name] as string }));
}

/** A member of a workspace has its root's. */
function packageManagerOf(cwd: string): string {
  for (const folder of foldersUp(cwd)) {
    const manifest = join(folder, "package.json");
    const named = isFile(manifest) && /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(readText(manifest))?.[1];
    const locked = Object.entries(LOCK_FILES).find(([name]) => isFile(join(folder, name)))?.[1];
    const found = named || locked || (isFile(join(folder, "package-lock.json")) && "npm");
    if (found) return found;
  }
  return "npm";
}

function developmentServer(file: string, text: string): Start {
  const isForNode = parseConfig(file, text).graphs.some(({ target = "" }) => /\.[cm]?[jt]sx?(:|$)/.test(target));
  const program = isForNode ? ["npx", "@langchain/langgraph-cli"] : ["langgraph"];
  return { command: [...program, "dev", "--no-browser"], cwd: dirname(file), kind: "server" };
}

function pythonScripts(cwd: string, text: string): Start[] {
  const tables = text.split(/^(?=\s*\[)/m).filter((table) => /^\s*\[(project|tool\.poetry)\.scripts\]/.test(table));
  return tables
    .flatMap((table) => [...table.matchAll(/^\s*["']?([\w.-]+)["']?\s*=\s*["'](.+?)["']/gm)])
    .map(([, name, runs]) => ({ command: [name!], cwd, kind: "script", runs }));
}

function pythonEntries(file: string, text: string, root: string): Start[] {
  const cwd = projectOf(file, root, PYTHON_PROJECT_FILES);
  const byModule = (kind: Start["kind"], ...args: string[]): Start[] => [
    { command: ["python", "-m", ...args], cwd, kind },
  ];
  const path = pathFrom(cwd, file);
  if (/^test_|_test\.py$/.test(basename(file))) return byModule("tests", "pytest");
  if (basename(file) === "manage.py" && text.includes("django"))
    return [{ command: ["python", path, "runserver"], cwd, kind: "server" }];
  const tool = /^(?:import|from) (streamlit|chainlit)\b/m.exec(text)?.[1];
  if (tool) return byModule("server", tool, "run", path);
  const server = serverArguments(file, text, cwd);
  const isMain = MAIN_GUARD.test(text) || basename(file) === "__main__.py";
  return [...(server ? byModule("server", ...server) : []), ...(isMain ? [pythonMain(file, root)] : [])];
}

function serverArguments(file: string, text: string, cwd: string): string[] | undefined {
  const found = SERVER.exec(text);
  if (!found) return undefined;
  const [, indent, variable, framework] = found;
  const factory = indent ? [...text.slice(0, found.index).matchAll(/^def (\w+)\(/gm)].at(-1)?.[1] : undefined;
  if (indent && !factory) return undefined;
  // Most factories are also called at the top level.
  const made = factory && new RegExp(`^(\\w+)\\s*=\\s*${factory}\\(`, "m").exec(text)?.[1];
  const name = made ?? factory ?? variable;
  if (framework === "Flask") return ["flask", "--app", `${pathFrom(cwd, file)}:${name}`, "run", "--debug"];
  const { module, importRoot } = moduleOf(file, cwd);
  const where = importRoot === cwd ? [] : ["--app-dir", pathFrom(cwd, importRoot)];
  return ["uvicorn", `${module}:${name}`, ...(factory && !made ? ["--factory"] : []), ...where, "--reload"];
}

/** A module of a package may have relative imports, which fail if it is run as a file. */
function pythonMain(file: string, root: string): Start {
  const cwd = projectOf(file, root, PYTHON_PROJECT_FILES);
  const { module, importRoot } = moduleOf(file, cwd);
  const isInPackage = isFile(join(dirname(file), "__init__.py")) && (importRoot === cwd || importRoot.endsWith("src"));
  const args = isInPackage ? ["-m", module.replace(/\.__main__$/, "")] : [pathFrom(cwd, file)];
  return { command: ["python", ...args], cwd, kind: "script" };
}

/** A folder with no `__init__.py` is a package too, if the file imports from it by its name or with a dot. */
function moduleOf(file: string, cwd: string): { module: string; importRoot: string } {
  const [top] = pathFrom(cwd, file).split("/");
  const isFromProject = /^\w+$/.test(top!) && new RegExp(`^(from|import) ${top}\\b`, "m").test(readText(file));
  const outsidePackages = foldersUp(dirname(file)).find((at) => at === cwd || !isFile(join(at, "__init__.py")))!;
  const isRelative = outsidePackages === dirname(file) && /^from \./m.test(readText(file));
  const importRoot = isFromProject || isRelative ? cwd : outsidePackages;
  const module = pathFrom(importRoot, file).replace(/(\/__init__)?\.py$/, "");
  return { module: module.replaceAll("/", "."), importRoot };
}

function projectOf(file: string, root: string, marks: string[]): string {
  const folders = foldersUp(dirname(file)).filter((folder) => isInside(root, folder));
  return folders.find((folder) => marks.some((name) => isFile(join(folder, name)))) ?? folders.at(-1) ?? dirname(file);
}

function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, "/");
}

/** The names that a source file gives to nodes, and those of a prebuilt agent that it makes. */
export function nodeNamesIn(text: string): string[] {
  const added = text.matchAll(/\.(?:addNode\(\s*|add_node\(\s*(?:node\s*=\s*)?)(?:["'`]([^"'`\n$]+)["'`]|(\w+)\s*\))/g);
  return [
    ...[...added].map(([, name, ofFunction]) => (name ?? ofFunction)!),
    ...(/\bcreate_(deep_)?agent\(/.test(text) ? ["model", "tools"] : []),
    ...(/\bcreate(Deep)?Agent\(/.test(text) ? ["model_request", "tools"] : []),
    ...(/\bcreate(_react_agent|ReactAgent)\(/.test(text) ? ["agent", "tools"] : []),
  ];
}
