/** Finds a text in stored values. Each blob is looked at once, however many checkpoints share it. */
import { LRUCache } from "lru-cache";
import type { Hash, ListNode } from "../protocol/values";
import { LIST_WIDTH } from "../protocol/limits";
import type { Values } from "./values";
import { contentsOf, folded, patternFor, type Contents, type Path } from "../values/texts";

export interface Found {
  path: Path;
  /** All of the text that has it. */
  text: string;
}

/** A blob, or a member that is stored apart. */
type Source = Pick<Contents["parts"][number], "key" | "read">;

const CACHED_CHARACTERS = 32_000_000;
const ENTRY_CHARACTERS = 100;
const BEFORE = 30;
const PREVIEW_LENGTH = 120;

/** It outlives a search, so that the next letter typed reads no image again. */
const caches = new WeakMap<Values, LRUCache<string, Contents>>();

const newCache = (): LRUCache<string, Contents> =>
  new LRUCache({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ texts, parts }) =>
      texts.reduce((sum, { text }) => sum + text.length + ENTRY_CHARACTERS, (4 + 2 * parts.length) * ENTRY_CHARACTERS),
  });

export class Finder {
  private readonly pattern: RegExp;
  private readonly known: LRUCache<string, Contents>;
  private readonly firsts = new Map<Hash, Found | undefined>();

  /** With `withKeys`, the names of members count too, as the paths of an agent's files are. */
  constructor(
    private readonly values: Values,
    sought: string,
    private readonly withKeys = false,
  ) {
    this.pattern = patternFor(sought);
    caches.set(values, (this.known = caches.get(values) ?? newCache()));
  }

  has(text: string): boolean {
    return this.pattern.test(folded(text));
  }

  first(hash: Hash | undefined): Found | undefined {
    return hash === undefined ? undefined : this.firstIn(this.blob(hash));
  }

  /** All that it finds, but for the blobs in `seen`, to which it adds. */
  unseen(hash: Hash, seen: Set<Hash>): Found[] {
    const inSource = (source: Source): Found[] => {
      if (seen.has(source.key) || !this.firstIn(source)) return [];
      seen.add(source.key);
      return [...this.within(source, inSource)];
    };
    return inSource(this.blob(hash));
  }

  /** The match with some of what is around it, on one line. */
  preview(whole: string): string {
    const text = whole.normalize();
    const foldedAt = Math.max(0, folded(text).search(this.pattern));
    // Folding may lengthen a text, and never shortens it.
    let [low, high] = [0, foldedAt];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (folded(text.slice(0, middle)).length < foldedAt) low = middle + 1;
      else high = middle;
    }
    const start = Math.max(0, low - BEFORE);
    const end = start + PREVIEW_LENGTH + this.pattern.source.length;
    const part = text
      .slice(start, end)
      .replace(/^\p{Cs}|\p{Cs}$/gu, "")
      .replace(/\s+/g, " ")
      .trim();
    return `${start > 0 ? "…" : ""}${part}${end < text.length ? "…" : ""}`;
  }

  private blob(hash: Hash): Source {
    return { key: hash, read: () => contentsOf(this.values.read(hash)) };
  }

  private firstIn(source: Source): Found | undefined {
    if (!this.firsts.has(source.key)) {
      const [found] = this.within(source, (inner) => [this.firstIn(inner) ?? []].flat());
      this.firsts.set(source.key, found);
    }
    return this.firsts.get(source.key);
  }

  private *within({ key, read }: Source, inSource: (inner: Source) => Found[]): Generator<Found> {
    let contents = this.known.get(key);
    if (!contents) this.known.set(key, (contents = read()));
    for (const { path, text, isKey } of contents.texts) {
      if ((this.withKeys || !isKey) && this.has(text)) yield { path, text };
    }
    for (const part of contents.parts) {
      for (const found of inSource(part)) yield { ...found, path: [...part.path, ...found.path] };
    }
    for (const { path, list } of contents.lists) {
      for (const [at, ref] of list.refs.entries())
        for (const found of inSource(this.blob(ref))) yield placed(path, list, at, found);
    }
  }
}

function placed(path: Path, { height }: ListNode, at: number, found: Found): Found {
  if (height === 0) return { ...found, path: [...path, at, ...found.path] };
  const [index, ...rest] = found.path;
  return { ...found, path: [...path, at * LIST_WIDTH ** height + Number(index), ...rest] };
}
