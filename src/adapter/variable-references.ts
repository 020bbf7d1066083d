/** What the numbers that DAP calls variable references stand for. */
import type { ValuePath } from "../protocol/client/views";
import type { Child } from "../session/inspect/tree";
import { adapterErrors } from "./errors";

/** A value of the state is found by its path, and is edited only at the checkpoint where it was shown. Any other holds its children. */
export type Container = { frameId: number; path: ValuePath; checkpointId?: string } | { children: Child[] };

export class Variables {
  private readonly containers = new Map<number, Container>();
  private lastReference = 0;

  add(container: Container): number {
    this.containers.set(++this.lastReference, container);
    return this.lastReference;
  }

  get(reference: number): Container {
    const container = this.containers.get(reference);
    if (!container) throw adapterErrors.staleVariable();
    return container;
  }

  /** An edit through a variable leaves the others usable. */
  carryOver(from: string | undefined, to: string | undefined): void {
    for (const container of this.containers.values()) {
      if ("path" in container && container.checkpointId === from) container.checkpointId = to;
    }
  }

  clear(): void {
    this.containers.clear();
  }
}
