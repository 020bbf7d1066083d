/** Asks the local code for what a server's JSON lacks: the state's declared types, and where a router leads. No node runs. */
import { isDeepStrictEqual } from "node:util";
import { isPython } from "../../../project/graph-place";
import type { TurnSettings } from "../../../protocol/client/turns";
import { START } from "../../../protocol/names";
import type { Changed, ConformResult } from "../../../protocol/runner/conform";
import type { Hash, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { inlined } from "../../../values/inline";
import { isRealMessage } from "../../conversation";
import { servedRun } from "../../served";
import { pathOf } from "../../shapes";
import type { Runner } from "../../targets/runner-connection";
import type { Target } from "../../targets/target";
import { ALL_CALLS } from "../../tries/script";
import { within } from "../../within";
import type { ReadState } from "./history";
import { withBytesDecoded, withDocuments, type JsonWriter } from "./json-values";
import { dateTextsIn, withDateAt } from "./plain-leaves";

const PATIENCE_MS = 10_000;
/** After so many of a key's values in a row that JSON carries whole, its older ones are taken as they are. */
const PLAIN_VALUES = 20;

export class LocalCode {
  /** By a key's path and the hash of a value: what its declared type has against it. */
  private readonly problems = new Map<string, string>();
  private readonly typedHashes = new Map<string, Hash>();
  private readonly plainCounts = new Map<string, number>();
  /** The nodes whose routers call a model or a tool, or hang. */
  private readonly unaskable = new Set<string>();

  constructor(
    private readonly target: Target,
    private readonly runner: Runner,
    private readonly threadId: string,
    private readonly values: Values,
    private readonly writer: JsonWriter,
  ) {}

  /** To be asked for the newest values first. */
  async typed({ graphPath }: ReadState, key: string, hash: Hash): Promise<Hash> {
    const path = pathOf(graphPath, key);
    const known = this.typedHashes.get(`${path} ${hash}`);
    const plainCount = this.plainCounts.get(path) ?? 0;
    if (known || plainCount >= PLAIN_VALUES) return known ?? hash;
    const [first] = this.values.items(hash) ?? [];
    if (first && isRealMessage(this.values.read(first))) return hash;

    const value = inlined(this.values.read(hash), this.values.read);
    const answer = await this.conformWithObjects(graphPath, key, value);
    if (answer?.problem) this.problems.set(`${path} ${hash}`, answer.problem.message);
    const built = answer?.values?.[key] ?? value;
    const typed = isDeepStrictEqual(built, value) ? hash : this.writer.writeValue(built);
    this.plainCounts.set(path, !answer ? PLAIN_VALUES : typed === hash ? plainCount + 1 : -Infinity);
    this.typedHashes.set(`${path} ${hash}`, typed);
    return typed;
  }

  problemWith({ graphPath }: ReadState, key: string, hash: Hash): string | undefined {
    return this.problems.get(`${pathOf(graphPath, key)} ${hash}`);
  }

  /** It has a date as text, where the state's schema would take a real date too. A place that is declared as text has lost nothing. */
  async mayHaveLostDate({ graphPath }: ReadState, key: string, hash: Hash): Promise<boolean> {
    const whole = inlined(this.values.read(hash), this.values.read);
    for (const leaf of dateTextsIn(whole)) {
      const { value, changed } = withDateAt(whole, leaf, isPython(this.target.project.file));
      if (!(await this.conform(graphPath, key, value, changed))?.problem) return true;
    }
    return false;
  }

  /** Node names and `Send`s. Nothing if the routers fail. They are let make no call, as an import must cost nothing. */
  async route(path: string[], state: Record<string, Hash>, given: TurnSettings): Promise<Value[] | undefined> {
    const { target, runner, threadId, unaskable } = this;
    if (unaskable.has(pathOf(path))) return undefined;
    const served = servedRun(target.project, target.description.contextSchema, given);
    const settings = { ...given, ...served, threadId, streamTokens: false };
    const { runId, remove } = target.addRun({
      callGate: async () => (unaskable.add(pathOf(path)), { error: "An import makes no calls.", blobs: {} }),
    });
    const blobs = this.values.closure(Object.values(state));
    const asked = runner.request("route", { runId, path, state, settings, blobs, calls: ALL_CALLS }).finally(remove);
    const answer = await within(
      PATIENCE_MS,
      asked.catch(() => undefined),
    );
    if (!answer) unaskable.add(pathOf(path));
    return unaskable.has(pathOf(path)) || answer?.error ? undefined : answer?.targets;
  }

  /** A retriever's documents are often in a key that is declared loosely, or as texts. Only one that wants dicts keeps those. */
  private async conformWithObjects(graphPath: string[], key: string, value: Value): Promise<ConformResult | undefined> {
    const asSent = await this.conform(graphPath, key, value, {});
    const built = asSent?.values?.[key] ?? value;
    const objects = isPython(this.target.project.file) ? withDocuments(withBytesDecoded(built)) : built;
    if (isDeepStrictEqual(objects, built)) return asSent;
    const answer = await this.conform(graphPath, key, objects, {});
    if (answer?.problem && !asSent?.problem) return asSent;
    return { values: { [key]: objects, ...answer?.values } };
  }

  private conform(
    graphPath: string[],
    key: string,
    value: Value,
    changed: Changed,
  ): Promise<ConformResult | undefined> {
    const asked = { path: [...graphPath, START], values: { [key]: value }, before: {}, changed: { [key]: changed } };
    return within(
      PATIENCE_MS,
      this.runner.request("conform", { ...asked, of: "state" }).catch(() => undefined),
    );
  }
}
