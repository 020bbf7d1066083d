/** The folder that the server was started in, and the stores of the projects in it. No store stays open between calls. */
import { readdirSync } from "node:fs";
import { join, posix, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { graphOfFile } from "../project/discovery";
import { isFile, isInside } from "../project/files";
import { isPythonEnvironment, SKIPPED_FOLDERS } from "../project/skipped-folders";
import type { Launch } from "../protocol/client/launch";
import type { ThreadSummary } from "../protocol/client/threads";
import { messageOf } from "../protocol/errors";
import { DEFAULT_STORAGE, STORE_FILE } from "../protocol/names";
import { hiddenIn, learnEnvironment, learnThread } from "../session/credentials/for-readers";
import { hidden } from "../session/credentials/hide";
import { Secrets } from "../session/credentials/secrets";
import { chosenAmong, placeOf } from "../session/digest/choice";
import { sceneOf, type Scene } from "../session/scene";
import { storedShape } from "../session/stored-shape";
import type { Link } from "../session/targets/link";
import type { Place } from "../session/unattended/continue";
import type { TypedSettings } from "../session/unattended/unattended";
import { inStore, type Store } from "../store/store";
import { Thread } from "../store/thread";
import { mcpErrors } from "./errors";

export interface ServerOptions {
  /** Absolute, as `envFile` is. */
  cwd: string;
  storage: string;
  envFile?: string;
  /** A graph runs in its own project's folder, as in the editor. */
  isWorkspace: boolean;
  waitMs: number;
  link: Link;
  launchOf(graph: string, cwd: string): Launch;
  /** Puts the server's flags in the place of launch attributes. */
  reword(text: string): string;
}

/** Its `graph` counts from the server's folder, and `key` from its `project`. */
export type Listed = ThreadSummary & { project: string; key: string };

/** Tells the graphs of all projects apart. */
export function graphOf({ project, key }: Pick<Listed, "project" | "key">): string {
  return join(project, key);
}

const DEEPEST_PROJECT = 4;

export class Workspace {
  /** All that it has come across, which no result may have. */
  readonly secrets = new Secrets();

  private readonly givenSettings = new Map<string, TypedSettings[]>();

  constructor(readonly options: ServerOptions) {}

  readonly hide = (text: string): string => hiddenIn(text, this.secrets);

  /** Newest first. A project below the folder whose store does not open is left out, so that the others still work. */
  async threads(onLeftOut: (problem: string) => void = () => {}): Promise<Listed[]> {
    const { cwd, storage, envFile } = this.options;
    const all: Listed[] = [];
    for (const project of storage === DEFAULT_STORAGE ? foldersIn(cwd, DEEPEST_PROJECT) : [cwd]) {
      if (!isFile(join(resolve(project, storage), STORE_FILE))) continue;
      const folder = relative(cwd, project).replaceAll(sep, "/");
      const threads = await this.inStore(project, (store) => store.threads()).catch((error: unknown) => {
        if (project === cwd) throw error;
        onLeftOut(messageOf(error));
        return [];
      });
      for (const graph of new Set(threads.map((thread) => thread.graph)))
        learnEnvironment(this.secrets, graph, { cwd: project, envFile });
      for (const thread of threads) {
        all.push({
          ...thread,
          project,
          key: thread.graph,
          graph: folder ? posix.join(folder, thread.graph) : thread.graph,
        });
      }
    }
    return all.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  }

  /** Without an id, the newest. */
  async choose(choice: { threadId?: string; graph?: string }): Promise<Listed> {
    return this.chooseAmong(await this.threads(), choice);
  }

  chooseAmong(all: Listed[], { threadId, graph }: { threadId?: string; graph?: string }): Listed {
    if (all.length === 0) throw mcpErrors.nothingStored(this.options.cwd);
    return chosenAmong(all, this.options.cwd, { id: threadId, graph });
  }

  /** Where the thread stands. It takes no lock, and runs no code. */
  read<Result>({ project, key, id }: Listed, look: (scene: Scene) => Result | Promise<Result>): Promise<Result> {
    return this.inStore(project, (store) => {
      const thread = new Thread(store, key, id);
      this.learnThread(thread, project);
      return look(sceneOf(thread, storedShape(thread)));
    });
  }

  /** Their credentials are not stored, and the thread needs them to go on. */
  remember(threadId: string, { context, configurable }: TypedSettings): void {
    const whole = { context, configurable };
    this.secrets.addSettings(whole);
    this.givenSettings.set(threadId, [...(this.givenSettings.get(threadId) ?? []), whole]);
  }

  /** With their credentials, if this server was given the very same settings for that thread. */
  settingsFor({ threadId, settings }: Place): TypedSettings {
    const isSame = (given: TypedSettings): boolean => isDeepStrictEqual(hidden(given, this.secrets), settings);
    return this.givenSettings.get(threadId)?.findLast(isSame) ?? settings;
  }

  learnThread(thread: Thread, cwd: string): void {
    learnThread(this.secrets, thread, { cwd, envFile: this.options.envFile });
  }

  /** For a stored thread, in the project that has it. */
  launchFor(graph: string, stored?: Listed): Launch {
    const { cwd, isWorkspace, launchOf } = this.options;
    const place = placeOf(cwd, graph);
    const own = isWorkspace && place ? graphOfFile(place.file).cwd : cwd;
    const project = stored?.project ?? (isInside(cwd, own) ? own : cwd);
    if (!place || project === cwd) return launchOf(graph, cwd);
    return launchOf(relative(project, place.file) + (place.exportName ? `:${place.exportName}` : ""), project);
  }

  private inStore<Result>(project: string, work: (store: Store) => Result | Promise<Result>): Promise<Result> {
    return inStore(resolve(project, this.options.storage), work);
  }
}

function foldersIn(folder: string, depth: number): string[] {
  try {
    const inner = (depth === 0 ? [] : readdirSync(folder, { withFileTypes: true }))
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !SKIPPED_FOLDERS.includes(entry.name))
      .map(({ name }) => join(folder, name))
      .filter((path) => !isPythonEnvironment(path));
    return [folder, ...inner.flatMap((path) => foldersIn(path, depth - 1))];
  } catch {
    // A folder that cannot be read has no store that can.
    return [];
  }
}
