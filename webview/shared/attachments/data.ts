/** The data behind references: the adapter's, and that of images which the user has attached in this page. */
import { mapStrings, referenceTo, replaceReferences, type Embedded } from "../../../src/protocol/embedded";
import type { Json } from "../../../src/protocol/values";
import { call } from "../host";

const attached = new Map<string, string>();

export function keep(base64: string): string {
  const id = `attached-${attached.size + 1}`;
  attached.set(id, base64);
  return referenceTo(base64, id);
}

async function dataById(id: string): Promise<string> {
  return attached.get(id) ?? (await call("langgraph/embedded", { id })).base64;
}

/** In the standard alphabet, which Google's clients do not always use. */
export async function base64Of(data: Embedded): Promise<string> {
  return ("id" in data ? await dataById(data.id) : data.base64).replaceAll("-", "+").replaceAll("_", "/");
}

/** With the data in place of each reference. */
export async function withData<Data extends Json>(json: Data): Promise<Data> {
  const ids = new Set<string>();
  mapStrings(json, (text) => replaceReferences(text, ({ id }) => (ids.add(id), "")));
  const data = new Map(await Promise.all([...ids].map(async (id) => [id, await dataById(id)] as const)));
  return mapStrings(json, (text) => replaceReferences(text, ({ id }) => data.get(id)!));
}
