/**
 * Keeps typed secrets out of the graph's own data too. In all that a runner sends, each gives way to a stand-in, and a
 * runner gets the secret back for that, so a run from a checkpoint goes as the first did.
 */
import { randomBytes } from "node:crypto";
import type { Report } from "../../protocol/runner/host-methods";
import type { Blobs, Hash } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { spellingsOf } from "./spellings";

const STAND_IN = /\[hidden:[\da-f]{8}\]/g;
/** The fields of the runner protocol that have the user's values, besides `blobs`. */
const DATA = new Set([
  ..."metadata parameters setup item items text result updates interrupts targets values sample".split(" "),
  ..."bookkeeping untracked defaults unknownKeys".split(" "),
]);
/** These have the names of nodes, or whatever the user's code gave in place of one. So has a `BRANCH` channel's name. */
const ROUTES = new Set(["goto", "routerAnswers", "strays", "choices"]);
const BRANCH = "branch:to:";
/** The fields that say what a value is. A secret that is a mere word may be there by chance. */
const STRUCTURE = new Set("$lg type id label cells base64 refs meta role source".split(" "));

type Within = "protocol" | "route" | "data" | "structure";

interface Secret {
  standIn: string;
  /** It can be told from ordinary text. Any other is looked for as a whole word, and not in keys. */
  isCertain: boolean;
}

export class StandIns {
  /** By spelling, the longest first. */
  private secrets = new Map<string, Secret>();
  private readonly spellings = new Map<string, string>();
  /** For each blob with a secret at any depth, the hash of its copy. */
  private readonly copies = new Map<Hash, Hash>();
  private readonly strangers = new Set<string>();
  /** A secret that is a node's name by chance must not change where the run is seen to go. */
  private readonly nodes = new Set<string>();
  /** Called once for each stand-in from another session that a runner gets. */
  onStranger?: (standIn: string) => void;

  add(secret: string, isCertain: boolean): void {
    for (const spelling of spellingsOf(secret)) {
      if (this.secrets.has(spelling)) continue;
      // If it could be foreseen, a thread from someone else could have this session's secret put anywhere.
      const standIn = `[hidden:${randomBytes(4).toString("hex")}]`;
      this.secrets.set(spelling, { standIn, isCertain });
      this.spellings.set(standIn, spelling);
    }
    this.secrets = new Map([...this.secrets].sort(([a], [b]) => b.length - a.length));
  }

  noteNodes({ events }: Report): void {
    for (const event of events)
      if (event.kind === "loop") for (const { name } of event.shape.nodes) this.nodes.add(name);
  }

  fromRunner<Message>(message: Message): Message {
    if (this.secrets.size === 0 || !isRecord(message)) return message;
    const { blobs, ...rest } = message;
    const hidden = blobs !== undefined && { blobs: this.hideBlobs(blobs as Blobs) };
    return { ...(this.hide(rest, "protocol") as object), ...hidden } as Message;
  }

  /** A blob keeps the hash of its copy, which no runner checks. */
  toRunner<Message>(message: Message): Message {
    if (!isRecord(message)) return message;
    const { blobs = {}, ...rest } = message as { blobs?: Blobs };
    const restored = Object.entries(blobs).flatMap(([hash, text]) =>
      text.includes("[hidden:") ? [[hash, this.restore(text)]] : [],
    );
    if (this.secrets.size === 0) return message;
    const others = JSON.parse(this.restore(JSON.stringify(rest))) as Message;
    return "blobs" in message ? { ...others, blobs: { ...blobs, ...Object.fromEntries(restored) } } : others;
  }

  private restore(json: string): string {
    return json.replace(STAND_IN, (standIn) => {
      const spelling = this.spellings.get(standIn);
      if (spelling !== undefined) return JSON.stringify(spelling).slice(1, -1);
      if (!this.strangers.has(standIn)) this.onStranger?.(standIn);
      this.strangers.add(standIn);
      return standIn;
    });
  }

  /** A list comes after its items. */
  private hideBlobs(blobs: Blobs): Blobs {
    const hidden: Blobs = {};
    for (const [hash, text] of Object.entries(blobs)) {
      const value: unknown = JSON.parse(text);
      const copy = this.hide(value, "data");
      const copyText = copy === value ? text : JSON.stringify(copy);
      if (copy !== value) this.copies.set(hash, hashOf(copyText));
      hidden[this.copies.get(hash) ?? hash] = copyText;
    }
    return hidden;
  }

  /** The very same value if nothing in it has to change. */
  private hide(value: unknown, within: Within): unknown {
    if (typeof value === "string") return this.copies.get(value) ?? this.hideText(value, within);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.hide(item, within));
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    let isChanged = false;
    const entries = Object.entries(value).map(([key, member]) => {
      const isStructure = within === "data" && STRUCTURE.has(key) && (key !== "type" || typeof member === "string");
      const field = DATA.has(key) ? "data" : ROUTES.has(key) ? "route" : within;
      const inner = within === "protocol" ? field : isStructure ? "structure" : within;
      const entry = [within === "protocol" ? key : this.hideIn(key, false), this.hide(member, inner)];
      isChanged ||= entry[0] !== key || entry[1] !== member;
      return entry;
    });
    return isChanged ? Object.fromEntries(entries) : value;
  }

  private hideText(text: string, within: Within): string {
    if (within === "route") return this.nodes.has(text) ? text : this.hideIn(text, true);
    if (within !== "protocol") return this.hideIn(text, within === "data");
    return text.startsWith(BRANCH) ? BRANCH + this.hideText(text.slice(BRANCH.length), "route") : text;
  }

  private hideIn(text: string, withWords: boolean): string {
    for (const [spelling, { standIn, isCertain }] of this.secrets) {
      if (!text.includes(spelling) || !(isCertain || withWords)) continue;
      text = text.replaceAll(spelling, (found, at: number, whole: string) =>
        isCertain || isWholeWord(whole, at, found.length) ? standIn : found,
      );
    }
    return text;
  }
}

function isWholeWord(text: string, at: number, length: number): boolean {
  const isStandIn = text.startsWith("[hidden:", at - 1);
  return !isStandIn && !/[\p{L}\d]/u.test(text.charAt(at - 1) + text.charAt(at + length));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
