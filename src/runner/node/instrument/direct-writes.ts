/** What a tool writes to the state past its result, as the file tools of `deepagents` do. It is a part of the call's record. */

type Write = [channel: string, value: unknown];

/** Of one task. A write during two calls counts for the one that ends first. */
export class DirectWrites {
  private readonly claimed = new WeakSet<Write>();

  constructor(private readonly writes: Write[]) {}

  /** At a call's start. It gives what takes the writes at its end. */
  follow(): () => Write[] {
    const start = this.writes.length;
    return () => {
      const own = this.writes.slice(start).filter((write) => !write[0].startsWith("__") && !this.claimed.has(write));
      for (const write of own) this.claimed.add(write);
      return own;
    };
  }

  repeat(writes: Write[]): void {
    this.writes.push(...writes);
  }
}
