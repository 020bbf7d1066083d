/** The runner's environment: ours, with the project's env where that has gaps, then the launch's `envFile` and `env`. */
import { dirname, join } from "node:path";
import { parse } from "dotenv";
import type { Launch } from "../protocol/client/launch";
import type { ProjectConfig } from "./config";
import { envProblems } from "./env-problems";
import { errors } from "./errors";
import { absolute, foldersUp, isFile, isInside, readText } from "./files";
import { pythonDotenv } from "./python-dotenv";
import { isPython } from "./graph-place";

interface Place {
  cwd: string;
  file: string;
  config?: ProjectConfig;
}

export interface Environment {
  env: NodeJS.ProcessEnv;
  /** Where each variable was last set, by name. The rest are inherited. */
  variables: Map<string, "file" | "launch">;
  /** The project's values that ours have won over. The graph's own code may still load them. */
  overruled: Record<string, string>;
  /** The env files that were read. */
  envFiles: string[];
  /** Where a user should put a variable for it to be read, in words. A workspace may have several `.env`, so with the whole path. */
  envPlace: string;
}

function ownEnvironment(): NodeJS.ProcessEnv {
  // VS Code sets it to run the adapter. Inherited, it breaks any Electron program that the graph starts.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  return env;
}

/** An application reads the project's env files by itself, or means not to. */
export function commandEnvironment(launch: Pick<Launch, "env" | "envFile">, cwd: string): NodeJS.ProcessEnv {
  const env = ownEnvironment();
  const path = launch.envFile && absolute(cwd, launch.envFile);
  if (path && !isFile(path)) throw errors.noEnvFile(path);
  const given = { ...(path && parse(readText(path))), ...launch.env };
  for (const [name, value] of Object.entries(given)) setVariable(env, name, value);
  return env;
}

export function environmentOf(launch: Launch, place: Place, warnings: string[]): Environment {
  const env = ownEnvironment();
  const variables: Environment["variables"] = new Map();
  const overruled: Environment["overruled"] = {};
  const setFromFile = (name: string, value: string, wins: boolean): void => {
    const inherited = variables.has(keyOf(env, name)) ? undefined : getVariable(env, name);
    if (!wins && inherited !== undefined && inherited !== value) return void (overruled[name] = value);
    setVariable(env, name, value);
    variables.set(keyOf(env, name), "file");
  };
  const envFiles: string[] = [];
  const applyFile = (path: string, wins: boolean): void => {
    envFiles.push(path);
    const text = readText(path);
    warnings.push(...envProblems(path, text, isPython(place.file) ? "python" : "node"));
    for (const [name, value] of isPython(place.file) ? pythonDotenv(text, env) : Object.entries(parse(text))) {
      if (value.includes("\uFFFD")) warnings.push(`${name} in ${path} is not UTF-8 text. Save the file as UTF-8.`);
      setFromFile(name, value, wins);
    }
  };

  const { config } = place;
  // As on LangGraph's server for Python. The one for JavaScript lets the shell win, as dotenv does.
  const configWins = isPython(place.file);
  if (typeof config?.env === "object")
    for (const [name, value] of Object.entries(config.env)) setFromFile(name, value, configWins);
  if (typeof config?.env === "string") {
    const path = absolute(dirname(config.path), config.env);
    if (isFile(path)) applyFile(path, configWins);
    else warnings.push(`${config.path} names the env file ${path}, which does not exist. The graph runs without it.`);
  } else if (Object.keys(config?.env ?? {}).length === 0) {
    const path = defaultEnvFile(place);
    if (path) applyFile(path, false);
  }
  const projectsFile = envFiles[0] ?? config?.path;
  if (launch.envFile) {
    const path = absolute(place.cwd, launch.envFile);
    if (!isFile(path)) throw errors.noEnvFile(path);
    applyFile(path, true);
  }
  for (const [name, value] of Object.entries(launch.env ?? {})) {
    setVariable(env, name, value);
    variables.set(keyOf(env, name), "launch");
  }
  const unused = Object.keys(overruled).filter((name) => !variables.has(keyOf(env, name)));
  if (unused.length > 0) {
    warnings.push(
      `The environment of the shell or the editor wins over ${projectsFile} for ${unused.join(", ")}. To use a file's values, give it as "envFile".`,
    );
  }
  return { env, variables, overruled, envFiles, envPlace: envPlaceOf(place, envFiles) };
}

/** The `.env` beside langgraph.json, else the nearest to the graph inside the project folder. */
function defaultEnvFile({ cwd, file, config }: Place): string | undefined {
  const inside = foldersUp(dirname(file)).filter((folder) => isInside(cwd, folder));
  return [...(config ? [dirname(config.path)] : []), ...inside, cwd].map((folder) => join(folder, ".env")).find(isFile);
}

function envPlaceOf({ cwd, config }: Place, envFiles: string[]): string {
  const named = typeof config?.env === "string" ? absolute(dirname(config.path), config.env) : undefined;
  const path = envFiles.at(-1) ?? named;
  // Beside variables in langgraph.json itself, no `.env` is read.
  if (path === undefined && Object.keys(config?.env ?? {}).length > 0) return 'an env file that you give as "envFile"';
  return `the env file ${path ?? join(config ? dirname(config.path) : cwd, ".env")}`;
}

/** On Windows `Path` and `PATH` are one variable. */
function keyOf(env: NodeJS.ProcessEnv, name: string): string {
  if (process.platform !== "win32") return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

export function getVariable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[keyOf(env, name)];
}

export function setVariable(env: NodeJS.ProcessEnv, name: string, value: string | number | boolean | null): void {
  // `spawn` would refuse it with a message that quotes the value.
  if (`${name}${value}`.includes("\0")) throw errors.badEnvValue(name);
  if (value === null) delete env[keyOf(env, name)];
  else env[keyOf(env, name)] = String(value);
}
