/** What a run is given: its turn's settings, with the credentials that only this process remembers. */
import { isDeepStrictEqual } from "node:util";
import type { ToolReuse } from "../protocol/client/held-calls";
import type { Launch } from "../protocol/client/launch";
import type { GivenSettings } from "../protocol/client/settings";
import type { TurnSettings } from "../protocol/client/turns";
import type { GraphError } from "../protocol/graph";
import { HIDDEN } from "../protocol/names";
import type { RunSettings } from "../protocol/runner/methods";
import type { Json, JsonObject } from "../protocol/values";
import type { ChangedSettings } from "../store/records";
import { hidden, hiddenNamesIn, leavesIn, placesIn, revealed } from "./credentials/hide";
import type { Secrets } from "./credentials/secrets";
import { sessionErrors } from "./errors";
import { checkDepth } from "./input";
import { servedRun } from "./served";
import type { Target } from "./targets/target";
import { settingsErrors } from "./turn-settings/errors";
import type { SettingsRecord } from "./turn-settings/in-force";
import { sendable } from "./typed/numbers";

/** Clients have no error in common for it. */
const ACCESS_DENIED = /\b40[13]\b|authenticat|unauthori[sz]ed|forbidden|permission|api.?key|password|\[hidden\]/i;
/** The name of a setting that says where to connect, also without a URL. */
const ADDRESS = /host|url|endpoint|server|domain|address|proxy/i;

type Launched = TurnSettings & Pick<Launch, "streamTokens" | "reuseModelReplies" | "reuseToolResults">;

export class Settings {
  private readonly secrets: Secrets;
  private reuses: boolean;
  private reusesTools: ToolReuse;
  private streams: boolean;
  private launchStreams: boolean;
  private launched!: TurnSettings;
  /** For a turn that is sent with none. */
  private usual!: TurnSettings;
  /** By turn or edit, then by name. */
  private readonly credentials = new Map<string, Map<string, Json>>();
  private readonly givenHere = new Set<string>();

  constructor(
    launch: Launched,
    private readonly target: Target,
    /** Of a replay: the thread on record, whose id the graph is to see. */
    private readonly replayedId?: string,
  ) {
    this.secrets = target.secrets;
    this.reuses = launch.reuseModelReplies;
    this.reusesTools = launch.reuseToolResults;
    this.streams = this.launchStreams = launch.streamTokens;
    this.relaunch(launch);
  }

  relaunch({ recursionLimit, configurable, context, streamTokens }: Launched): void {
    this.launched = this.usual = { recursionLimit, configurable, context };
    // Restart with the same launch leaves the switch as the user has set it.
    if (streamTokens !== this.launchStreams) this.streams = this.launchStreams = streamTokens;
  }

  /** For a plan, which may yet be refused. */
  asIfRelaunched(launch: Launch): Settings {
    const copy = Object.assign(new Settings(launch, this.target), this);
    copy.relaunch(launch);
    return copy;
  }

  configure({ reuseModelReplies, reuseToolResults, streamTokens }: Partial<Launch>): void {
    this.reusesTools = reuseToolResults ?? this.reusesTools;
    this.reuses = reuseModelReplies ?? this.reuses;
    this.streams = streamTokens ?? this.streams;
    // Not awaited, as a line debugger may hold the runner. One that ends meanwhile has no run left to tell.
    this.target.liveRunner?.request("configure", { streamTokens: this.streams }).catch(() => {});
  }

  get streamTokens(): boolean {
    return this.streams;
  }

  get reuseModelReplies(): boolean {
    return this.reuses;
  }

  get reuseToolResults(): ToolReuse {
    return this.reusesTools;
  }

  /** For a new turn after this one, to be shown. */
  offeredAfter(turn: SettingsRecord | undefined): GivenSettings {
    const { configurable, context } = hidden(this.likelyAfter(turn), this.secrets);
    return { configurable, context };
  }

  /** A hidden credential among the given settings is the one that was offered there. */
  forTurnAfter(turn: SettingsRecord | undefined, { configurable, context }: GivenSettings): TurnSettings {
    const usual = handsOn(turn) ? { ...this.usual, ...this.likelyAfter(turn) } : this.usual;
    const given = { ...usual, configurable: configurable ?? usual.configurable, context: context ?? usual.context };
    const found = revealed(checkDepth(given as JsonObject), leavesIn(this.likelyAfter(turn)));
    const unknown = found.missing.filter((name) => !this.missingFor(turn).includes(name));
    if (unknown.length > 0) throw settingsErrors.nothingHidden(unknown);
    return whole(found);
  }

  /** For an edit. Its credentials may stay `missing` until a run needs them. */
  changed(
    turn: SettingsRecord | undefined,
    given: GivenSettings,
  ): { whole: TurnSettings; missing: string[]; record: ChangedSettings } {
    const before = this.recall(turn).settings;
    const { configurable = before.configurable, context = before.context } = given;
    const typed = sendable(this.target, checkDepth({ ...before, configurable, context } as JsonObject));
    const { settings, missing } = revealed(typed, leavesIn(before));
    const stored = hidden(settings, this.secrets);
    const [old, now] = [leavesIn(before), leavesIn(settings)];
    const kept = hiddenNamesIn(stored).filter((name) => old.get(name) === now.get(name));
    return { whole: settings, missing, record: { settings: stored, places: placesIn(settings), kept } };
  }

  /** Of a turn or an edit that this session made. */
  remember(id: string, settings: TurnSettings): void {
    this.givenHere.add(id);
    this.credentials.set(id, leavesIn(settings));
  }

  /** Throws while a credential is missing. */
  of(turn: SettingsRecord | undefined): TurnSettings {
    return whole(this.recall(turn));
  }

  /** With every credential hidden. */
  recorded(turn: SettingsRecord | undefined): TurnSettings {
    return hidden(this.recall(turn).settings, this.secrets);
  }

  missingFor(turn: SettingsRecord | undefined): string[] {
    return this.recall(turn).missing;
  }

  /** The launch has other settings than the turn goes on with. */
  overrulesLaunch(turn: SettingsRecord | undefined): boolean {
    if (!turn?.settings || this.givenHere.has(turn.id)) return false;
    const [own, launched] = [this.recall(turn).settings, this.launched];
    return (["configurable", "context"] as const).some(
      (key) => launched[key] && !isDeepStrictEqual(launched[key], own[key]),
    );
  }

  forRun(settings: TurnSettings, threadId: string): RunSettings {
    const { target, streamTokens } = this;
    const served = servedRun(target.project, target.description.contextSchema, settings);
    // LangGraph's server would not run the script that has this limit.
    const ofScript = target.project.graphId === undefined ? target.description.sample?.recursionLimit : undefined;
    const recursionLimit = settings.recursionLimit ?? ofScript;
    const replay = this.replayedId !== undefined && { threadId: this.replayedId, isReplay: true };
    return { ...settings, ...served, recursionLimit, threadId, streamTokens, ...replay };
  }

  /** They hold for later turns too, but a changed branch or a server's thread keeps its own. Settings that LangGraph refuses begin none. */
  began(turn: SettingsRecord, settings: TurnSettings): void {
    if (!handsOn(turn)) this.usual = settings;
    this.remember(turn.id, settings);
  }

  /** A credential that was typed in may have been mistyped, and can only be corrected by being asked for again. */
  ended(turn: SettingsRecord | undefined, error: GraphError | undefined): void {
    const isTypedIn = turn && !this.givenHere.has(turn.id);
    if (isTypedIn && error && ACCESS_DENIED.test(`${error.name} ${error.message}`)) this.credentials.delete(turn.id);
  }

  giveCredentials(turn: SettingsRecord | undefined, values: JsonObject): void {
    const names = hiddenNamesIn(turn?.settings ?? {});
    const unknown = Object.keys(values).find((name) => !names.includes(name));
    if (unknown !== undefined) throw sessionErrors.noSuchCredential(unknown, names);
    // What made it a credential, such as the environment that it came from, may be gone.
    this.secrets.addSettings({ context: { credentials: Object.values(values) } });
    if (turn)
      this.credentials.set(turn.id, new Map([...(this.credentials.get(turn.id) ?? []), ...Object.entries(values)]));
  }

  /** A launch's recursion limit counts for every turn, as raising it is how a user gets past it. */
  private recall(turn: SettingsRecord | undefined): ReturnType<typeof revealed> {
    if (!turn?.settings) return { settings: this.usual, missing: [] };
    const recursionLimit = this.launched.recursionLimit ?? turn.settings.recursionLimit;
    const { names = [], from } = turn.kept ?? {};
    const earlier = names.length > 0 && this.mayKeep(turn, from) ? [...leavesIn(this.recall(from).settings)] : [];
    const known = new Map([
      ...earlier.filter(([name]) => names.includes(name)),
      ...(this.isLaunchFor(turn) ? leavesIn(this.launched) : []),
      ...(this.credentials.get(turn.id) ?? []),
    ]);
    return revealed({ ...turn.settings, recursionLimit }, known);
  }

  /** An edit from another session may be someone else's, and must not take this session's credentials elsewhere. */
  private mayKeep(edit: SettingsRecord, from: SettingsRecord | undefined): boolean {
    if (this.givenHere.has(edit.id)) return true;
    const before = from?.settings ? from : { settings: hidden(this.usual, this.secrets), places: placesIn(this.usual) };
    return isDeepStrictEqual(addressesOf(edit), addressesOf(before));
  }

  /** A launch with another tenant or address, or with none, has its credentials for that one. */
  private isLaunchFor({ settings = {}, places = {} }: SettingsRecord): boolean {
    const [own, launched] = [leavesIn(settings), leavesIn(this.launched)];
    return (
      Object.keys(addressesOf({ settings })).every((name) => launched.has(name) || own.get(name) === HIDDEN) &&
      [...leavesIn(hidden(this.launched, this.secrets))].every(([name, leaf]) => own.get(name) === leaf) &&
      Object.entries(placesIn(this.launched)).every(([name, place]) => places[name] === place)
    );
  }

  /** For a first turn, the script's own call of the graph fills in what the launch lacks. */
  private likelyAfter(turn: SettingsRecord | undefined): GivenSettings {
    const own = this.recall(turn).settings;
    if (!turn) {
      const { sample } = this.target.description;
      return { configurable: own.configurable ?? sample?.configurable, context: own.context ?? sample?.context };
    }
    if (!turn.settings || this.givenHere.has(turn.id)) return own;
    const { configurable = own.configurable, context = own.context } = this.launched;
    return { configurable, context };
  }
}

/** The turn after it has its settings, and not the session's. */
function handsOn(turn: SettingsRecord | undefined): boolean {
  return turn !== undefined && (turn.isOfChangedBranch || turn.isOfServer);
}

/** The `places` of a file count only for the URLs that it hides. */
function addressesOf({ settings = {}, places }: Pick<SettingsRecord, "settings" | "places">): JsonObject {
  const named = [...leavesIn(settings)].filter(([name]) => ADDRESS.test(name));
  return { ...places, ...placesIn(settings), ...Object.fromEntries(named) };
}

function whole({ settings, missing }: ReturnType<typeof revealed>): TurnSettings {
  if (missing.length > 0) throw sessionErrors.needsCredentials(missing);
  return settings;
}
