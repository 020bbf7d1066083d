/** Looks among the process's objects for a subgraph that a node's function calls. */
import type { CheckpointTuple } from "@langchain/langgraph";
import { isObject } from "../../../../values/forms";
import type { Libraries } from "../../loading/libraries";
import { instancesOf } from "./instances";
import { hasChannels } from "./old-channels";
import type { Channel, Pregel } from "./types";

export const STAND_IN = "debugger_stand_in";

export function isDelta(channel: Channel | undefined): channel is Channel & { reducer: unknown } {
  return channel?.lc_graph_name === "DeltaChannel";
}

/** The metadata counts the steps of each delta channel that has no snapshot in this checkpoint. */
export function deltaKeysIn({ checkpoint, metadata }: Pick<CheckpointTuple, "checkpoint" | "metadata">): string[] {
  const snapshots = Object.entries(checkpoint.channel_values).filter(
    ([, value]) => isObject(value) && value.lg_name === "DeltaSnapshot",
  );
  return [
    ...new Set([...Object.keys(metadata?.counters_since_delta_snapshot ?? {}), ...snapshots.map(([key]) => key)]),
  ];
}

export class HiddenGraphs {
  private found?: Pregel[];

  constructor(
    private readonly libraries: Libraries,
    private readonly root: Pregel,
  ) {}

  /** Graphs that were built alike count as one. */
  onlyOneWith(channels: string[]): Pregel | undefined {
    const fitting = this.fitting(channels).filter(({ builder }) => builder !== this.root.builder);
    const outlines = fitting.map((graph) => JSON.stringify([Object.keys(graph.channels), [...graph.builder!.edges]]));
    return new Set(outlines).size === 1 ? fitting[0] : undefined;
  }

  /** Nothing where several reducers could be meant. A graph that its node compiles leaves only its schema. */
  deltaChannel(key: string, channels: string[]): Channel | undefined {
    for (const owners of [() => this.fitting(channels), () => this.graphs, () => this.schemas()]) {
      const declared = owners()
        .map((owner) => owner.channels[key])
        .filter(isDelta);
      if (declared.length === 0) continue;
      return new Set(declared.map(({ reducer }) => String(reducer))).size === 1 ? declared[0] : undefined;
    }
    return undefined;
  }

  private fitting(channels: string[]): Pregel[] {
    return this.graphs.filter((graph) => hasChannels(graph, channels));
  }

  /** A stand-in has every channel, and none of their reducers. */
  private get graphs(): Pregel[] {
    const { prototype } = this.libraries.langgraph.CompiledStateGraph;
    return (this.found ??= instancesOf(prototype as unknown as Pregel).filter(
      (graph) => Object.hasOwn(graph, "channels") && graph.builder && graph.name !== STAND_IN,
    ));
  }

  private schemas(): Pick<Pregel, "channels">[] {
    const { Annotation, StateGraph, StateSchema } = this.libraries.langgraph;
    const prototypes: object[] = [StateSchema.prototype, Object.getPrototypeOf(Annotation.Root({}))];
    return prototypes.flatMap(instancesOf).flatMap((schema) => {
      try {
        return [new StateGraph(schema as never) as unknown as Pick<Pregel, "channels">];
      } catch {
        // It is a subclass's prototype, or no state's schema.
        return [];
      }
    });
  }
}
