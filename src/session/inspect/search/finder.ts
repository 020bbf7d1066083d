/** Finds a text in stored values. Each blob is looked at once, however many checkpoints share it. */
import { LRUCache } from "lru-cache";
import type { Hash, ListNode } from "../../../protocol/values";
import { LIST_WIDTH } from "../../../protocol/limits";
import type { Values } from "../../../store/values";
import { contentsOf, folded, patternFor, type Contents, type Path } from "../../../values/texts";

export interface Found {
  path: Path;
  /** All of the text that has it. */
  text: string;
}

const CACHED_CHARACTERS = 32_000_000;
const ENTRY_CHARACTERS = 100;
const BEFORE = 30;
const PREVIEW_LENGTH = 120;

/** It outlives a search, so that the next letter typed reads no image again. */
const known = new LRUCache<Hash, Contents>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: ({ texts }) =>
    texts.reduce((sum, { text }) => sum + text.length + ENTRY_CHARACTERS, 4 * ENTRY_CHARACTERS),
});

export class Finder {
  private readonly pattern: RegExp;
  private readonly firsts = new Map<Hash, Found | undefined>();

  /** With `withKeys`, the names of members count too, as the paths of an agent's files are. */
  constructor(
    private readonly values: Values,
    sought: string,
    private readonly withKeys = false,
  ) {
    this.pattern = patternFor(sought);
  }

  has(text: string): boolean {
    return this.pattern.test(folded(text));
  }

  first(hash: Hash | undefined): Found | undefined {
    if (hash === undefined) return undefined;
    if (!this.firsts.has(hash)) {
      const [found] = this.within(hash, (item) => [this.first(item) ?? []].flat());
      this.firsts.set(hash, found);
    }
    return this.firsts.get(hash);
  }

  /** All that it finds, but for the blobs in `seen`, to which it adds. */
  unseen(hash: Hash, seen: Set<Hash>): Found[] {
    if (seen.has(hash) || !this.first(hash)) return [];
    seen.add(hash);
    return [...this.within(hash, (item) => this.unseen(item, seen))];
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

  private *within(hash: Hash, inItem: (item: Hash) => Found[]): Generator<Found> {
    let contents = known.get(hash);
    if (!contents) known.set(hash, (contents = contentsOf(this.values.read(hash))));
    for (const { path, text, isKey } of contents.texts) {
      if ((this.withKeys || !isKey) && this.has(text)) yield { path, text };
    }
    for (const { path, list } of contents.lists) {
      for (const [at, ref] of list.refs.entries()) for (const found of inItem(ref)) yield placed(path, list, at, found);
    }
  }
}

function placed(path: Path, { height }: ListNode, at: number, found: Found): Found {
  if (height === 0) return { ...found, path: [...path, at, ...found.path] };
  const [index, ...rest] = found.path;
  return { ...found, path: [...path, at * LIST_WIDTH ** height + Number(index), ...rest] };
}
