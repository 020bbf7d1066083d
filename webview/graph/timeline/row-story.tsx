/** What follows a row's title: in brief, or in full on the cursor's row. */
import type { VNode } from "preact";
import type { Happening } from "../../../src/protocol/client/story";
import { counted, number } from "../../../src/protocol/counted";
import { Icon } from "../../shared/controls";
import { visible } from "../../shared/format";
import { has } from "./filter";
import type { Row } from "./folding";
import { FindingLine, HappeningLine, HitLine } from "./happenings";
import { isError, isTrouble, isTroubled, ownTroubles, type Item } from "./item";
import { oddCallsIn } from "./odd-calls";
import { briefly, gistOf, titleOf, troubleIn } from "./words";

/** The state view has the rest. */
const MOST_IN_FULL = 12;
const TELLING_CHARACTERS = 12;

/** A fold's worst, in the words of the step that it happened at. */
function TroubleInside({ item }: { item: Item }): VNode | null {
  const step = troubleIn(item);
  if (!step) return null;
  const [finding] = step.findings;
  const happening = step.happenings.find(isError);
  if (finding && !happening) return <FindingLine finding={finding} by={titleOf(step)} />;
  return <HappeningLine happening={happening ?? step.happenings.find(isTrouble)!} by={titleOf(step)} />;
}

function happeningsOf({ item, isOpen }: Row, isFull: boolean): Happening[] {
  const { kind, entry, happenings } = item;
  // A router's reply is often the bare name of the node that it chose.
  const isEcho = ({ kind, text }: Happening): boolean =>
    kind === "message" && happenings.some((other) => other.kind === "route" && other.text === `→ ${text}`);
  if (happenings.length > 0) return isFull ? happenings : happenings.filter((happening) => !isEcho(happening));
  if (kind === "step" && !item.quiet && entry.summary) return [{ kind: "value", text: entry.summary }];
  const gist = isOpen === false ? gistOf(item) : undefined;
  if (gist) return [gist];
  return kind === "turn" && isFull ? (entry.story?.happenings ?? []) : [];
}

export function RowStory({ row, isFull, searched }: { row: Row; isFull: boolean; searched?: string }): VNode {
  const { item, hits = [] } = row;
  const all = happeningsOf(row, isFull);
  const withText = searched ? all.filter(({ text, result }) => has(`${text} ${result ?? ""}`, searched)) : [];
  // A short value, such as a call's argument, says little without its line.
  const areHitsTelling = hits.some(({ preview }) => preview.length > (searched?.length ?? 0) + TELLING_CHARACTERS);
  const brief = areHitsTelling ? [] : briefly(withText.length > 0 || hits.length > 0 ? withText : all);
  const shown = isFull ? all.slice(0, MOST_IN_FULL) : brief;
  const findings = item.findings.slice(0, isFull ? MOST_IN_FULL : hits.length > 0 ? 0 : 1);
  const untold = item.kind === "step" ? (item.entry.story?.more ?? 0) : 0;
  const more = untold + all.length - shown.length + item.findings.length - findings.length;
  const hasSeveralNodes = new Set(item.nodes).size > 1 && item.kind !== "loop";
  const showsInput = item.kind === "subgraph" || (isFull && item.kind !== "turn");
  return (
    <>
      {showsInput && item.input && (
        <span class="happening is-input">
          <Icon name="sign-in" label="Called with" />
          <span class="said">{visible(item.input)}</span>
        </span>
      )}
      {hits.map((hit) => (
        <HitLine hit={hit} searched={searched} />
      ))}
      {shown.map((happening) => (
        <HappeningLine happening={happening} by={hasSeveralNodes ? happening.node : undefined} searched={searched} />
      ))}
      {findings.map((finding) => (
        <FindingLine finding={finding} searched={searched} />
      ))}
      {more > 0 && (isFull || hits.length === 0) && (
        <span class="happening muted" title={counted(more, "more line")}>
          {isFull ? `and ${number(more)} more, in Changes and Calls` : `${number(more)} more…`}
        </span>
      )}
      {row.isOpen === false &&
        oddCallsIn(item).map((happening) => <HappeningLine happening={happening} by="unlike the rest" />)}
      {row.isOpen === false && !isTroubled(ownTroubles(item)) && <TroubleInside item={item} />}
    </>
  );
}
