/** Finds a client for a call that its runner no longer has, by the way that runs the least of the user's code. */
import type { JsonObject } from "../../protocol/values";
import { withoutCredentials } from "../calls/model-settings";
import { Sameness } from "../calls/sameness";
import type { Aside } from "../run/aside";
import { pathOf } from "../shapes";
import type { Recorded } from "./recorded";
import { rehearse, type Client } from "./rehearsal";
import { isSameClient } from "./script";

export async function findClient(aside: Aside, recorded: Recorded, signal: AbortSignal): Promise<Client> {
  const alike = await alikeClient(aside, recorded);
  if (alike) return alike;
  // From the call's own graph outwards, up to one that the code declares.
  for (let depth = recorded.position.length - 1; ; depth--) {
    const { graphPath } = recorded.position[depth]!.checkpoint;
    if (aside.scene.shapes.declared(graphPath)) return rehearse(aside, recorded, { depth }, signal);
    for (const owner of await ownersAt(aside, recorded, depth)) {
      const client = await rehearse(aside, recorded, { depth, owner }, signal).catch(() => signal.throwIfAborted());
      if (client) return client;
    }
  }
}

/** A model that the loaded code has made, and that would be set up as the call's was. */
async function alikeClient({ runner, scene, target }: Aside, { call }: Recorded): Promise<Client | undefined> {
  const { thread } = scene;
  const { streams, isAwaited, options } = call.request.resend ?? {};
  if (options === undefined) return undefined;
  const sameness = new Sameness(thread.values, target.secrets);
  const clean = (settings: JsonObject): JsonObject => withoutCredentials(settings, target.secrets);
  const asked = { streams, isAwaited, options: thread.values.shown(options) as JsonObject };
  const { clients } = await runner.request("findClients", asked);
  return clients.find(({ setup, parameters }) =>
    isSameClient(thread, sameness, call, { setup: clean(setup), parameters: parameters && clean(parameters) }),
  );
}

/** The compiled graphs that may be the one which a node's function or a tool has called there. */
async function ownersAt({ runner, scene }: Aside, { call, position }: Recorded, depth: number): Promise<number[]> {
  const { graphPath } = position[depth]!.checkpoint;
  const merged = scene.shapes.at(graphPath);
  const called = (scene.thread.details.called ?? []).map(({ shape }) => shape);
  const keyOf = (names: string[]): string => pathOf(names.filter((name) => !name.startsWith("__")).sort());
  const seen = [...called, ...(merged ? [merged] : [])].map(({ nodes }) => keyOf(nodes.map(({ name }) => name)));
  const { graphs } = await runner.request("findGraphs", { node: call.path[depth]! });
  return graphs.filter(({ nodes }) => seen.includes(keyOf(nodes))).map(({ owner }) => owner);
}
