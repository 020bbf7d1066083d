/** Takes credentials out of a text about a stored thread. Its state has them as they are, and the text may go to a model. */
import { resolve } from "node:path";
import { environmentAround } from "../../project/resolve";
import { launchAttributes } from "../../protocol/client/launch";
import { HIDDEN } from "../../protocol/names";
import type { Hash, Json } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { factsOf } from "../../store/value-facts";
import { identityNamed } from "../application/graph-key";
import { mapLeaves } from "./leaves";
import { credentialsIn, kindOf } from "./rules";
import { Replacements, Secrets } from "./secrets";

interface Folder {
  cwd: string;
  envFile?: string;
}

/** How much of a thread's values is searched for credentials' names, the newest first. */
const SEARCHED = { ofAll: 4_000_000, ofOne: 200_000 };
/** A state has ordinary data under such names as `headers` and `key` too. */
const NO_WORDS = /^(?=.*\d)(?=.*\D)\S+$|^\S{16,}$/;
const LONG_AND_RANDOM = /^(?=.*\d)[\w+/=-]{24,}$/;
/** Fewer of a credential's characters turn up by chance, and give nothing away. */
const SHORTEST_PART = 6;
const SHORTEST_LINE = 8;

export function hidingFor(thread: Thread, folder: Folder): (text: string) => string {
  const secrets = new Secrets();
  learnThread(secrets, thread, folder);
  return (text) => hiddenIn(text, secrets);
}

/** Of only those that the thread's own values name as credentials. */
export function hidingOfValues(thread: Thread): (text: string) => string {
  const secrets = new Secrets();
  learnValues(secrets, thread);
  return (text) => hiddenIn(text, secrets);
}

export function learnEnvironment(secrets: Secrets, graph: string, { cwd, envFile }: Folder): void {
  const { file } = identityNamed(resolve(cwd), graph);
  secrets.addEnvironment({ ...environmentAround(launchAttributes.parse({ graph, cwd, envFile }), file), file });
}

export function learnThread(secrets: Secrets, thread: Thread, folder: Folder): void {
  learnEnvironment(secrets, thread.graph, folder);
  learnValues(secrets, thread);
}

function learnValues(secrets: Secrets, thread: Thread): void {
  const { values } = thread;
  const seen = new Set<string>();
  let searched = 0;
  const visit = (key: string, hash: Hash): void => {
    if (searched > SEARCHED.ofAll || seen.has(key + hash)) return;
    seen.add(key + hash);
    const items = values.items(hash);
    searched += items?.length ?? 0;
    if (items) return items.forEach((item) => visit(key, item));
    const { size } = factsOf(values, hash);
    if (size > SEARCHED.ofOne) return;
    searched += size;
    learnJson(secrets, { [key]: values.shown(hash) });
  };
  for (const { input } of thread.turns.values()) if (input !== undefined) visit("input", input);
  for (const { id, state } of [...thread.checkpoints.values()].reverse()) {
    for (const [key, hash] of Object.entries(state)) visit(key, hash);
    for (const { input, interrupts, update = [] } of thread.executionsOf(id).flatMap(({ tasks }) => tasks)) {
      for (const [key, hash] of update) visit(key, hash);
      for (const hash of [input, interrupts]) if (hash !== undefined) visit("input", hash);
    }
  }
}

export function learnJson(secrets: Secrets, json: Json): void {
  const credentials: string[] = [];
  mapLeaves(json, (value, { path, isCredential }) => {
    if (typeof value !== "string") return value;
    // With a mere word as its value, only a name that leaves no doubt counts.
    const isSure = (): boolean => path.split(".").some((name) => kindOf(name, "word") === "credential");
    const isWhole = isCredential && (LONG_AND_RANDOM.test(value) || (NO_WORDS.test(value) && isSure()));
    credentials.push(...(isWhole ? [value] : credentialsIn(value)));
    return value;
  });
  if (credentials.length > 0) secrets.addSettings({ context: { credentials } });
}

/** The text may have been shortened, so the part of a credential beside a `…` goes too. */
export function hiddenIn(text: string, secrets: Secrets): string {
  const lines = linesOf(secrets.certain.texts);
  const known = [...secrets.certain.texts, ...lines.texts];
  const longest = (lengthOf: (secret: string) => number): number =>
    known.reduce((most, secret) => Math.max(most, lengthOf(secret)), 0);
  const pieces = lines.replace(secrets.hide(text)).split("…");
  return pieces
    .map((piece, at) => {
      const start = at > 0 ? longest((secret) => partAtStart(piece, secret)) : 0;
      const rest = start > 0 ? HIDDEN + piece.slice(start) : piece;
      const end = at < pieces.length - 1 ? longest((secret) => partAtEnd(rest, secret)) : 0;
      return end > 0 ? rest.slice(0, -end) + HIDDEN : rest;
    })
    .join("…");
}

/** A text that was indented, or made one line of, has other white space than the credential in it. */
function linesOf(credentials: string[]): Replacements {
  const lines = new Replacements();
  for (const credential of credentials.filter((each) => /\s/.test(each))) {
    const forms = [credential, ...credential.split("\n")].flatMap((part) => [part, part.replace(/\s+/g, " ")]);
    for (const form of forms) if (form.trim().length >= SHORTEST_LINE) lines.add(form.trim(), HIDDEN);
  }
  return lines;
}

function partAtStart(piece: string, secret: string): number {
  const at = piece.length < SHORTEST_PART ? -1 : secret.indexOf(piece.slice(0, SHORTEST_PART));
  const part = at < 0 ? "" : secret.slice(at, at + piece.length);
  return piece.startsWith(part) ? part.length : 0;
}

function partAtEnd(piece: string, secret: string): number {
  const at = piece.length < SHORTEST_PART ? -1 : secret.lastIndexOf(piece.slice(-SHORTEST_PART));
  const part = at < 0 ? "" : secret.slice(0, at + SHORTEST_PART);
  return piece.endsWith(part) ? part.length : 0;
}
