/** A tool's result as text: the debugger's own words, the graph's text marked as data, and what to ask next. */
import { asData, DATA_NOTICE } from "../protocol/client/marked-data";
import { asText } from "../protocol/visible-text";
import { cut } from "../session/digest/fit";
import { mcpErrors } from "./errors";

export interface Answer {
  /** With nothing that a graph has written. */
  lead: string;
  data?: string;
  next?: string;
}

/** A result stays under 20,000 characters with its other parts, and mostly as JSON too. */
export const PAGE_LENGTH = 16_000;
const LONGEST_REMARK = 1200;

/** For the lead. An application may have made a thread's id of anything that its users typed. */
export function idText(id: string): string {
  return /^[\p{L}\p{N}_.:@/+=|#-]{1,80}$/u.test(id) ? id : "(with an unusual id)";
}

/** `askFor` says how to get another page. */
export function answerText(
  { lead, data, next }: Answer,
  hide: (text: string) => string,
  page: number,
  askFor: (page: number) => string,
): string {
  const pages = pagesOf(asText(hide(data ?? "")));
  if (page > pages.length) throw mcpErrors.noPage(page, pages.length);
  const rest = page < pages.length ? ` For the rest, ${askFor(page + 1)}.` : "";
  return [
    cut(hide(lead), LONGEST_REMARK),
    data && `${DATA_NOTICE}\n${asData(pages[page - 1]!)}`,
    pages.length > 1 && `This is page ${page} of ${pages.length}.${rest}`,
    next && `Next: ${cut(hide(next), LONGEST_REMARK)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** They end with a line where one is near. */
function pagesOf(text: string): string[] {
  const pages: string[] = [];
  let start = 0;
  while (text.length - start > PAGE_LENGTH) {
    const most = text.slice(start, start + PAGE_LENGTH).replace(/\p{Cs}$/u, "");
    const lineEnd = most.lastIndexOf("\n");
    const isAtLine = lineEnd > PAGE_LENGTH * 0.8;
    pages.push(isAtLine ? most.slice(0, lineEnd) : most);
    start += isAtLine ? lineEnd + 1 : most.length;
  }
  return [...pages, text.slice(start)];
}
