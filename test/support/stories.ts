/** A thread's story and a search's hits as lines of text. */
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { Happening, SearchHit } from "../../src/protocol/client/story";
import type { Client } from "./dap";

export function told(happenings: Happening[]): string {
  const line = ({ kind, sentWith, text, result, failed }: Happening): string =>
    [
      sentWith && `[${sentWith}]`,
      failed && "!",
      ["question", "answer"].includes(kind) && `${kind}:`,
      text,
      result && `= ${result}`,
    ]
      .filter(Boolean)
      .join(" ");
  return happenings.map(line).join(" | ");
}

/** Inputs, and the steps that are no bookkeeping. */
export function rowsOf(history: HistoryEntry[]): string[] {
  return history.flatMap(({ graphPath, nodes, source, story }) => {
    const prefix = graphPath && `${graphPath}/`;
    if (source === "input") return `${prefix}${story.graphName ?? ""}> ${story.input}`;
    return story.bookkeeping ? [] : `${prefix}${[...new Set(nodes)].join() || source}: ${told(story.happenings)}`;
  });
}

export async function found(client: Client, text: string): Promise<string[]> {
  const { matches, lost, removed = [] } = await client.request("langgraph/search", { text });
  const line = ({ node, place }: SearchHit): string => `${node} at ${place}`;
  return [
    ...matches.map(line),
    ...removed.map((hit) => `removed by ${line(hit)}`),
    ...lost.map((hit) => `lost by ${line(hit)}`),
  ];
}
