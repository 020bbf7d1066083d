/** What the numbers that DAP calls variable references stand for. */
import { isDeepStrictEqual } from "node:util";
import type { ValuePath } from "../protocol/client/views";
import type { Child } from "../session/inspect/tree";
import { adapterErrors } from "./errors";

/** A value of the state is found by its path, and is edited only at the checkpoint where it was shown. Any other holds its children. */
export type Container = { frameId: number; path: ValuePath; checkpointId?: string } | { children: Child[] };

export class Variables {
  private readonly containers = new Map<number, Container>();
  private readonly unnamed = new Map<string, Child>();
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

  /** Gives the text to show for a value that has no expression. Different values get different texts. */
  keepAs(preview: string, child: Child): string {
    for (let count = 1; ; count++) {
      const text = count === 1 ? preview : `${preview} (${count})`;
      const other = this.unnamed.get(text);
      if (other && !isDeepStrictEqual(other.read(), child.read())) continue;
      this.unnamed.set(text, child);
      return text;
    }
  }

  shownAs(text: string): Child | undefined {
    return this.unnamed.get(text);
  }

  /** An edit through a variable leaves the others usable. */
  carryOver(from: string | undefined, to: string | undefined): void {
    for (const container of this.containers.values()) {
      if ("path" in container && container.checkpointId === from) container.checkpointId = to;
    }
  }

  clear(): void {
    this.containers.clear();
    this.unnamed.clear();
  }
}
