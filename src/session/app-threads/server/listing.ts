/** Lists and searches a server's threads page by page, those that need attention first. */
import * as z from "zod";
import type { SourcePage, SourceThread } from "../../../protocol/client/app-threads";
import type { Json } from "../../../protocol/values";
import { isObject } from "../../../values/forms";
import type { Secrets } from "../../credentials/secrets";
import { previewOfInput } from "../../input";
import { serverThread, type ServerThread } from "./answers";
import { isRefusal, type Connection } from "./connection";
import { serverErrors } from "./errors";

const STATUSES = ["error", "interrupted", "busy", "idle"] as const;
const PAGE_SIZE = 50;
/** A server cannot search for a text, so one page of a search reads up to so many threads. */
const MOST_SEARCHED = 500;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Nothing if the server has none with that id. */
export async function threadOn(server: Connection, id: string): Promise<ServerThread | undefined> {
  if (!UUID.test(id)) return undefined;
  return server
    .ask(serverThread, ({ threads }) => threads.get(id))
    .catch((error: unknown) => (isRefusal(error, 404) ? undefined : Promise.reject(error)));
}

/** `search` is a thread's id, `key=value` of its metadata, or any text in its id, metadata or state. */
export async function pageOf(server: Connection, secrets: Secrets, search = "", page = "0:0"): Promise<SourcePage> {
  const wanted = search.trim();
  const named = await threadOn(server, wanted);
  if (named) return { threads: [listed(named, secrets)], isPartial: false };
  const [, key, value] = /^([\w.-]+)=(.+)$/.exec(wanted) ?? [];
  const metadata = key === undefined ? undefined : { [key]: metadataValue(value!) };
  const text = metadata ? "" : wanted.toLowerCase();

  if (!/^[0-3]:\d+$/.test(page)) throw serverErrors.badPage();
  let [rank, offset] = page.split(":").map(Number) as [number, number];
  const threads: SourceThread[] = [];
  for (let read = 0; rank < STATUSES.length && threads.length < PAGE_SIZE && read < MOST_SEARCHED;) {
    const limit = text ? PAGE_SIZE : PAGE_SIZE - threads.length;
    const query = { status: STATUSES[rank], metadata, limit, offset, sortBy: "updated_at", sortOrder: "desc" } as const;
    const found = await server
      .ask(z.array(serverThread), (client) => client.threads.search(query))
      .catch((error: unknown) =>
        Promise.reject(isRefusal(error, 404, 405) ? serverErrors.notAServer(server.address) : error),
      );
    const matching = found.filter(({ thread_id, metadata = null, values = null }) =>
      hasText([thread_id, metadata, values], text),
    );
    threads.push(...matching.map((thread) => listed(thread, secrets)));
    read += found.length;
    [rank, offset] = found.length < limit ? [rank + 1, 0] : [rank, offset + limit];
  }
  const isPartial = rank < STATUSES.length;
  return { threads, isPartial, nextPage: isPartial ? `${rank}:${offset}` : undefined };
}

/** A number or a flag is looked for as one, and in quotes as a text. */
function metadataValue(text: string): Json {
  return /^(-?(0|[1-9]\d{0,14})|true|false|"[^"\\]*")$/.test(text) ? (JSON.parse(text) as Json) : text;
}

function hasText(json: Json, text: string): boolean {
  if (json === null) return false;
  if (typeof json === "object") return Object.values(json).some((member) => hasText(member, text));
  return String(json).toLowerCase().includes(text);
}

function listed({ thread_id, updated_at, status, metadata, values }: ServerThread, secrets: Secrets): SourceThread {
  const [first] = isObject(values) && Array.isArray(values.messages) ? values.messages : [];
  const shown = first === undefined ? values : { messages: [first] };
  return {
    id: thread_id,
    updatedAt: new Date(updated_at).toJSON(),
    status,
    graphId: typeof metadata?.graph_id === "string" ? metadata.graph_id : undefined,
    preview: shown ? secrets.hide(previewOfInput(shown)) : undefined,
  };
}
