/** What only a thread's runs have: each turn's input and settings, and the answers that a pending task has had. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { isPython } from "../../../project/graph-place";
import type { TurnSettings } from "../../../protocol/client/turns";
import type { Json, JsonObject } from "../../../protocol/values";
import { isObject } from "../../../values/forms";
import { declaredIn } from "../../served";
import type { Target } from "../../targets/target";
import { serverRun, type ServerRun, type ServerState, type ServerThread } from "./answers";
import { isRefusal, type Connection } from "./connection";
import type { ReadState } from "./history";

const PAGE_SIZE = 100;
/** A server adds these to `configurable`, and to Python's `context` with it. */
const SERVERS_OWN =
  /^(__|x-|checkpoint_(id|ns|map)$|(run|thread|graph|assistant)_id$|langgraph_(request_id|api_url|version|plan|host)$|user-agent$)/;
const INTERRUPT_ID = /^[\da-f]{32}$/;

export class Runs {
  private readonly byId: Map<string, ServerRun>;

  private constructor(
    private readonly thread: ServerThread,
    /** Oldest first. */
    private readonly runs: ServerRun[],
    private readonly target: Pick<Target, "project" | "description">,
  ) {
    this.byId = new Map(runs.map((run) => [run.run_id, run]));
  }

  static async of(server: Connection, thread: ServerThread, target: Runs["target"]): Promise<Runs> {
    return new Runs(thread, await allRunsOf(server, thread), target);
  }

  inputOf(state: ReadState): Json | undefined {
    return this.runOf(state)?.kwargs?.input ?? undefined;
  }

  /** The thread's own are those of its newest run, and stand in for a run that was deleted. Nothing if it has none. */
  settingsOf(state: ReadState): TurnSettings | undefined {
    const run = this.runOf(state);
    const settings = this.settingsIn(run);
    return run || settings.configurable ? settings : undefined;
  }

  /** For the turn that began at this state and has not ended: those of the run that took it up last, if they are others. */
  settingsOnResuming(first: ReadState): TurnSettings | undefined {
    const newest = this.runs.at(-1);
    if (!newest || newest.kwargs?.input != null) return undefined;
    const [own, later] = [this.settingsOf(first), this.settingsIn(newest)];
    // A run may have failed for the very lack of them.
    if (newest.status !== "error") {
      later.configurable ??= own?.configurable;
      later.context ??= own?.context;
    }
    const isSame = (["configurable", "context"] as const).every((key) => isDeepStrictEqual(own?.[key], later[key]));
    return isSame ? undefined : later;
  }

  private settingsIn(run: ServerRun | undefined): TurnSettings {
    const { config = this.thread.config, context } = run?.kwargs ?? {};
    const given = { configurable: usersOwn(config?.configurable), context: usersOwn(context) };
    const { project, description } = this.target;
    if (isPython(project.file)) {
      // Python's server copies `configurable` to `context`, and gives a graph only the keys that its schema has.
      given.context = usersOwn(declaredIn(given.context, description.contextSchema));
      // A local run of a listed graph gets the one as both too.
      if (project.graphId !== undefined && isDeepStrictEqual(given.configurable, given.context))
        given.configurable = undefined;
    }
    return { recursionLimit: config?.recursion_limit ?? undefined, ...given };
  }

  /** The `resume` of each run after the one that wrote this checkpoint. Nothing if that run is not known. */
  answersSince(state: ReadState): { byId?: JsonObject; value: Json }[] | undefined {
    const run = this.runOf(state);
    const later = run && this.runs.slice(this.runs.indexOf(run) + 1);
    return later?.flatMap(({ kwargs }) => {
      const value = kwargs?.command?.resume;
      if (value == null) return [];
      const ids = isObject(value) ? Object.keys(value) : [];
      const isById = isObject(value) && ids.length > 0 && ids.every((id) => INTERRUPT_ID.test(id));
      return { byId: isById ? value : undefined, value };
    });
  }

  private runOf({ metadata }: ReadState): ServerRun | undefined {
    return this.byId.get(String(metadata.run_id));
  }
}

export async function isBusy(server: Connection, thread: ServerThread): Promise<boolean> {
  const isUnderWay = ({ status }: ServerRun): boolean => status === "pending" || status === "running";
  return thread.status === "busy" || (await runsOf(server, thread)).some(isUnderWay);
}

/** The keys that a `Command` has updated since this state. Its writes show in the values, but no checkpoint has them yet. */
export async function keysCommanded(server: Connection, thread: ServerThread, state: ServerState): Promise<string[]> {
  const isLater = ({ created_at }: ServerRun): boolean => Date.parse(created_at) >= Date.parse(state.created_at ?? "");
  return (await allRunsOf(server, thread)).filter(isLater).flatMap(({ kwargs }) => {
    const update = kwargs?.command?.update;
    if (Array.isArray(update)) return update.flatMap((pair) => (Array.isArray(pair) ? String(pair[0]) : []));
    return isObject(update) ? Object.keys(update) : [];
  });
}

/** A run for later has that time as its `created_at`, and keeps it when it is cancelled. */
function hasBegun({ status, created_at, updated_at }: ServerRun): boolean {
  const wasCalledOff = status === "interrupted" && Date.parse(updated_at ?? "") < Date.parse(created_at);
  return status !== "pending" && !wasCalledOff;
}

/** Those that have begun, oldest first. */
async function allRunsOf(server: Connection, thread: ServerThread): Promise<ServerRun[]> {
  const runs: ServerRun[] = [];
  for (let page = await runsOf(server, thread); ; page = await runsOf(server, thread, runs.length)) {
    runs.push(...page);
    if (page.length < PAGE_SIZE) break;
  }
  return runs.filter(hasBegun).sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
}

/** A key may be good for threads alone. */
function runsOf(server: Connection, { thread_id }: ServerThread, offset = 0): Promise<ServerRun[]> {
  return server
    .ask(z.array(serverRun), ({ runs }) => runs.list(thread_id, { limit: PAGE_SIZE, offset }))
    .catch((error: unknown) => (isRefusal(error, 403) ? [] : Promise.reject(error)));
}

function usersOwn(settings: Json | undefined): JsonObject | undefined {
  const isUnset = (key: string, value: Json): boolean =>
    /^(langgraph_auth_|user_id$)/.test(key) && (!value || (Array.isArray(value) && value.length === 0));
  const own = Object.entries(isObject(settings) ? settings : {}).filter(
    ([key, value]) => !SERVERS_OWN.test(key) && !isUnset(key, value),
  );
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
