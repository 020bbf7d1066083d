/** What a search or a filter has found, in a line above its rows. */
import type { VNode } from "preact";
import { counted } from "../../../src/protocol/counted";
import { LinkButton } from "../../shared/controls";
import { Empty, Loading, Problem } from "../../shared/feedback";
import { nodeLabel, oneLine, visible } from "../../shared/format";
import type { Query } from "./filter";
import type { Hit, Row } from "./folding";
import type { Search } from "./use-search";
import { pick, typed } from "./view";
import { titleOf } from "./words";

function nothingFor({ text, nodes, tools, errors, findings }: Query): string {
  const isFiltered = nodes.length + tools.length > 0;
  if (text && !isFiltered && !errors && !findings) return `No step of this thread has "${oneLine(text, 60)}".`;
  if (text || isFiltered) return "No step matches these filters.";
  return `This thread has no ${[errors && "errors", findings && "findings"].filter(Boolean).join(" or ")}.`;
}

function Culprit({ words, rows, is }: { words: string; rows: Row[]; is: Hit["is"] }): VNode | null {
  const isIt = (hit: Hit): boolean => hit.is === is;
  const all = rows.filter(({ hits }) => hits?.some(isIt));
  const row = all.find(({ isAside }) => !isAside) ?? all[0];
  if (!row) return null;
  const { node } = row.hits!.find(isIt)!;
  const name = node === null ? (row.item.entry.source === "update" ? "an edit" : "the input") : nodeLabel(node);
  return (
    <span>
      {words}{" "}
      <LinkButton title={`Go to ${titleOf(row.item)}`} onClick={() => pick(row.item)}>
        {name}
      </LinkButton>
      {row.isAside && ", on an earlier branch"}.{" "}
    </span>
  );
}

export function SearchSummary({ query, search, rows }: { query: Query; search: Search; rows: Row[] }): VNode {
  const steps = rows.filter(({ hits }) => hits).length;
  const { isWaiting } = search;
  if (steps === 0 && isWaiting) return <Loading>Searching…</Loading>;
  if (steps === 0 && !search.error) {
    return (
      <Empty>
        <p role="status">{nothingFor(query)}</p>
        <LinkButton onClick={() => (typed.value = "")}>Show all steps</LinkButton>
      </Empty>
    );
  }
  return (
    <div class="search-summary small" role="status" aria-label="Search results">
      <span class="muted">{isWaiting ? "Searching…" : `${counted(steps, "step")}.`} </span>
      <Culprit words="First in" rows={rows} is="first" />
      <Culprit words="Removed from a key by" rows={rows} is="removed" />
      <Culprit words="Lost by" rows={rows} is="lost" />
      <Problem>{search.error && `The state could not be searched. ${visible(search.error)}`}</Problem>
    </div>
  );
}
