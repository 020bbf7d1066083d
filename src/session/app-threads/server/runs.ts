/** What only a thread's runs have: each turn's input and settings, and the answers that a pending task has had. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { TurnSettings } from "../../../protocol/client/views";
import type { Json, JsonObject } from "../../../protocol/values";
import { isObject } from "../../../values/forms";
import { serverRun, type ServerRun, type ServerThread } from "./answers";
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
    private readonly isMirrored: boolean,
  ) {
    this.byId = new Map(runs.map((run) => [run.run_id, run]));
  }

  /** `isMirrored`: a local run gets one of `configurable` and `context` as both, as on Python's server. */
  static async of(server: Connection, thread: ServerThread, isMirrored: boolean): Promise<Runs> {
    const runs: ServerRun[] = [];
    for (let page = await runsOf(server, thread); ; page = await runsOf(server, thread, runs.length)) {
      runs.push(...page);
      if (page.length < PAGE_SIZE) break;
    }
    runs.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
    return new Runs(thread, runs, isMirrored);
  }

  inputOf(state: ReadState): Json | undefined {
    return this.runOf(state)?.kwargs?.input ?? undefined;
  }

  /** The thread's own are those of its newest run, and stand in for a run that was deleted. */
  settingsOf(state: ReadState): TurnSettings {
    const { config = this.thread.config, context } = this.runOf(state)?.kwargs ?? {};
    const given = { configurable: usersOwn(config?.configurable), context: usersOwn(context) };
    if (this.isMirrored && isDeepStrictEqual(given.configurable, given.context)) given.configurable = undefined;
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
