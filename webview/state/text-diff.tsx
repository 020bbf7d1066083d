/** Two values with their difference marked: texts by word, anything else by line of JSON. */
import { diffLines, diffWordsWithSpace, type Change } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted } from "../../src/protocol/counted";
import type { Json } from "../../src/protocol/values";
import { Paged } from "../shared/controls";
import { visible } from "../shared/format";
import { pretty } from "../shared/json";

const LIMITS = { timeout: 100 };
const CONTEXT_LINES = 2;
const CONTEXT_CHARACTERS = 60;

type Part = Pick<Change, "added" | "removed" | "value">;

/** For values too different to compare in time. */
function replaced(before: string, after: string): Part[] {
  return [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
}

function marked({ added, removed }: Part, text: string): VNode {
  const shown = visible(text);
  return added ? <ins>{shown}</ins> : removed ? <del>{shown}</del> : <span>{shown}</span>;
}

/** What is unchanged keeps only the ends that touch a change. */
function shortened({ added, removed, value }: Part, isFirst: boolean, isLast: boolean): string {
  if (added || removed || value.length < 4 * CONTEXT_CHARACTERS) return value;
  return `${isFirst ? "" : value.slice(0, CONTEXT_CHARACTERS)} ⋯ ${isLast ? "" : value.slice(-CONTEXT_CHARACTERS)}`;
}

function linesOf(part: Part): VNode[] {
  const lines = part.value.replace(/\n$/, "").split("\n");
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (!part.added && !part.removed && hidden > 1) {
    lines.splice(CONTEXT_LINES, hidden, `  ⋯ ${counted(hidden, "line")} unchanged`);
  }
  return lines.map((line) => marked(part, line));
}

function lineDiff(before: string, after: string): VNode {
  // An appended item also puts a comma on the line before it, which is no change.
  const comparator = (a: string, b: string): boolean => a.replace(/,\n$/, "\n") === b.replace(/,\n$/, "\n");
  const options = { ...LIMITS, comparator };
  const lines = (diffLines(before, after, options) ?? replaced(before, after)).flatMap(linesOf);
  return (
    <div class="diff lines">
      <Paged items={lines}>{(line) => line}</Paged>
    </div>
  );
}

function diffOf(before: Json | undefined, after: Json | undefined): VNode {
  if (typeof before === "string" && typeof after === "string") {
    const parts = diffWordsWithSpace(before, after, LIMITS) ?? replaced(before, after);
    const shown = parts.map((part, at) => marked(part, shortened(part, at === 0, at === parts.length - 1)));
    return <div class="diff verbatim">{shown}</div>;
  }
  const text = (value: Json | undefined): string => (value === undefined ? "" : `${pretty(value)}\n`);
  return lineDiff(text(before), text(after));
}

/** A side is left out for a value that was added or removed. */
export function TextDiff({ before, after }: { before?: Json; after?: Json }): VNode {
  return useMemo(() => diffOf(before, after), [before, after]);
}
