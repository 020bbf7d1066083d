/** The credentials that a target's runners have been given, and how to take them out of a text. */
import { unescape } from "node:querystring";
import type { Project } from "../../project/resolve";
import type { TurnSettings } from "../../protocol/client/turns";
import { SHORTEST_SECRET } from "../../protocol/limits";
import { HIDDEN } from "../../protocol/names";
import type { SecretTexts } from "../../protocol/runner/methods";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject } from "../../values/forms";
import { mapLeaves } from "./leaves";
import { credentialsIn, kindOfVariable, replaceCredentialsIn, variableIn } from "./rules";
import { spellingsOf } from "./spellings";
import { StandIns } from "./stand-ins";

/** Shorter values turn up in text by chance, unless they mix letters and digits. */
const SHORTEST = 8;
const SHORTEST_MIXED = 6;
/** What the user has typed as a secret is one, however it looks. */
const SHORTEST_TYPED = 4;
/** A password such as `postgres` is also a word, which a prompt or a setting may have for its own reasons. */
const MERE_WORD = /^[a-z]{1,11}$/i;

/** Texts, each with what stands for it. */
export class Replacements {
  private readonly labels = new Map<string, string>();

  get texts(): string[] {
    return [...this.labels.keys()];
  }

  has(value: string): boolean {
    return this.labels.has(value);
  }

  hasLabel(label: string): boolean {
    return [...this.labels.values()].includes(label);
  }

  add(value: string, label: string): void {
    if (this.labels.has(value)) return;
    for (const spelling of spellingsOf(value)) this.labels.set(spelling, label);
  }

  remove(value: string): void {
    for (const spelling of spellingsOf(value)) this.labels.delete(spelling);
  }

  occurIn(text: string): boolean {
    for (const known of this.labels.keys()) if (text.includes(known)) return true;
    return false;
  }

  replace(text: string, by: (label: string, at: number, found: string) => string = (label) => label): string {
    // No regular expression, which a long value would make too large.
    const places: { at: number; found: string }[] = [];
    for (const found of this.labels.keys()) {
      for (let at = text.indexOf(found); at >= 0; at = text.indexOf(found, at + found.length))
        places.push({ at, found });
    }
    let [result, done] = ["", 0];
    for (const { at, found } of places.sort((a, b) => a.at - b.at || b.found.length - a.found.length)) {
      if (at < done) continue;
      result += text.slice(done, at) + by(this.labels.get(found)!, at, found);
      done = at + found.length;
    }
    return result + text.slice(done);
  }
}

/** It forgets only those that it has borrowed: a key that has been replaced may still be valid. */
export class Secrets {
  /** Those that can be told from ordinary text wherever they are. */
  readonly certain = new Replacements();
  /** Also mere words, and the values of env files of which nothing is known. They are hidden in errors only. */
  readonly possible = new Replacements();
  /** Those that are `certain`, and all that were typed. */
  readonly inOutput = new Replacements();
  readonly standIns = new StandIns();
  /** The variables that the code has asked for by name, as the environment lacks them. */
  readonly typedVariables = new Set<string>();

  private variableNames: string[] = [];
  /** Those that only calls under way have brought, each with how many have. */
  private readonly borrowed = new Map<string, number>();

  addEnvironment({ env, variables, overruled, file }: Pick<Project, "env" | "variables" | "overruled" | "file">): void {
    this.variableNames = Object.keys(env);
    for (const [name, value = ""] of [...Object.entries(env), ...Object.entries(overruled)]) {
      // Links to the graph's source would break.
      if (file.includes(value)) continue;
      const kind = kindOfVariable(name, value);
      const parts = credentialsOf(parsed(value) ?? value);
      const label = `\${${name}}`;
      if (kind === "credential" || parts.length > 0) this.add(value, label);
      else if (kind === "unknown" && (variables.get(name) === "file" || overruled[name] === value))
        this.add(value, label, false);
      for (const part of parts) this.addPart(part);
    }
  }

  addSettings({ configurable = {}, context = {} }: Pick<TurnSettings, "configurable" | "context">): void {
    for (const credential of credentialsOf({ configurable, context }))
      if (!this.borrowed.has(credential)) this.addPart(credential);
  }

  /** For an application's call. Each request may have a token of its own, and every text is searched for all that are known. */
  borrowSettings(settings: JsonObject): () => void {
    const { borrowed, possible } = this;
    const forms = new Set(credentialsOf(settings).flatMap((part) => [part, unescape(part)]));
    const own = [...forms].filter((form) => borrowed.has(form) || !possible.has(form));
    for (const form of own) {
      const count = borrowed.get(form) ?? 0;
      this.add(form, HIDDEN);
      borrowed.set(form, count + 1);
    }
    return () => {
      for (const form of own.filter((each) => borrowed.has(each))) {
        borrowed.set(form, borrowed.get(form)! - 1);
        if (borrowed.get(form) !== 0) continue;
        borrowed.delete(form);
        for (const list of [possible, this.certain, this.inOutput]) list.remove(form);
      }
    };
  }

  /** An answer to code that reads the terminal, which may strip it. */
  addTyped(prompt: string, answer: string): void {
    const variable = variableIn(prompt);
    if (variable) this.typedVariables.add(variable);
    const value = answer.trim();
    if (value.length < SHORTEST_TYPED) return;
    this.addPart(value);
    for (const list of [this.possible, this.inOutput]) list.add(value, HIDDEN);
    this.standIns.add(value, this.certain.occurIn(value) && !/^\d+$/.test(value));
  }

  /** For what is kept beside the state, such as a model's parameters. */
  readonly hide = (text: string): string => replaceCredentialsIn(this.certain.replace(text), () => HIDDEN);

  readonly hideInError = (text: string): string => replaceCredentialsIn(this.possible.replace(text), () => HIDDEN);

  forRunner(): SecretTexts {
    // Hiding a field makes its object lossy, so that takes more certainty.
    const values = this.possible.texts.filter((text) => text.length >= SHORTEST_SECRET);
    return {
      values,
      parts: this.certain.texts,
      uncut: this.inOutput.texts,
      prefixes: ["Bearer "],
      variables: this.variableNames,
      shortestVariable: SHORTEST_SECRET,
    };
  }

  /** A client may quote a URL's password as it has decoded it. */
  private addPart(part: string): void {
    for (const form of [part, unescape(part)]) this.add(form, HIDDEN);
  }

  private add(value: string, label: string, isCredential = true): void {
    const isMixed = isCredential && /\d/.test(value) && /\D/.test(value);
    if (value.length < (isMixed ? SHORTEST_MIXED : SHORTEST) || value === HIDDEN) return;
    this.borrowed.delete(value);
    this.possible.add(value, label);
    if (!isCredential || MERE_WORD.test(value)) return;
    for (const list of [this.certain, this.inOutput]) list.add(value, label);
  }
}

/** A variable's value, with `by` for each credential that is a part of it. */
export function withoutParts(value: string, by: string): string {
  const json = parsed(value) ?? value;
  if (credentialsOf(json).length === 0) return value;
  const without = mapLeaves(json, (leaf, { isCredential }) =>
    isCredential ? by : typeof leaf === "string" ? replaceCredentialsIn(leaf, () => by) : leaf,
  );
  return typeof without === "string" ? without : JSON.stringify(without);
}

function credentialsOf(settings: Json): string[] {
  const found: string[] = [];
  mapLeaves(settings, (leaf, { isCredential }) => {
    if (typeof leaf === "string") found.push(...(isCredential ? [leaf] : []), ...credentialsIn(leaf));
    return leaf;
  });
  return found;
}

/** A variable may hold a whole configuration. */
function parsed(value: string): Json {
  try {
    const json: unknown = value.startsWith("{") ? JSON.parse(value) : null;
    return isObject(json) ? json : null;
  } catch {
    return null;
  }
}
