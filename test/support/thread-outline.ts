/** All that a thread shows, in a form that can be kept in a file: each part of each checkpoint as a text or a hash. */
import { hashOf } from "../../src/values/blobs";
import type { Client } from "./dap";

const hashed = (value: unknown) => hashOf(JSON.stringify(value)).slice(0, 8);

export async function outlineOf(client: Client): Promise<string[]> {
  const lines = [];
  for (const { id, parentId, graphPath, source, next } of await client.history()) {
    const at = { checkpointId: id };
    const { values, tasks, interrupts } = await client.state(id);
    const { calls } = await client.request("langgraph/calls", at);
    const { tasks: activity } = await client.request("langgraph/activity", at);
    const { items } = await client.request("langgraph/store", at);
    const { configurable } = await client.request("langgraph/settings", at);
    const parts = {
      parent: parentId?.slice(-6),
      next: next.join("+"),
      values: hashed(values),
      tasks: tasks.map(({ name, status }) => `${name}:${status}`).join("+"),
      asks: interrupts.map(({ value }) => value).join("+"),
      calls: calls.map(({ name, input, output }) => `${name}:${hashed([input, output])}`).join("+"),
      activity: activity.map(({ storeOperations, events }) => `${storeOperations.length}:${events.length}`).join("+"),
      store: items.map(({ key, value }) => `${key}:${hashed(value)}`).join("+"),
      carrier: configurable?.carrier,
    };
    const shown = Object.entries(parts).flatMap(([name, part]) => (part ? `${name}=${part}` : []));
    lines.push([id.slice(-6), [graphPath || [], source].flat().join("/"), ...shown].join(" "));
  }
  const { turns } = await client.request("langgraph/turns");
  const answers = turns.map((turn) => `answers=${turn.answers.map(({ value }) => value).join("+")}`);
  return [...lines, ...answers, `cursor=${(await client.state()).checkpointId?.slice(-6)}`];
}
