/**
 * A cheap test of whether objects still hold what they held. It compares by identity, so a long conversation is
 * checked at each step without being serialised again.
 */

const ITEMS = 0;
const MEMBERS = 1;
const MESSAGE = 2;
const CUSTOM = 3;

export class Checks {
  /** For each object: its kind, itself, where its entry ends, and what it held. One flat list is kind to the cache. */
  private readonly log: unknown[] = [];

  addItems(list: readonly unknown[]): void {
    this.add(ITEMS, list, list);
  }

  addMembers(target: object): void {
    this.add(MEMBERS, target, membersOf(target));
  }

  addMessage(message: { id?: unknown }): void {
    this.add(MESSAGE, message, [message.id, ...membersOf(message, "id")]);
  }

  /** For what has no members to read, such as a date or a set. */
  addReading(read: () => unknown[]): void {
    const before = read();
    this.addCustom(() => {
      const now = read();
      return now.length === before.length && now.every((item, index) => Object.is(item, before[index]));
    });
  }

  addBytes(bytes: Buffer): void {
    const before = Buffer.from(bytes);
    this.addCustom(() => before.equals(bytes));
  }

  /** With `forgiveIds`, an id that LangGraph's reducer has stamped on a message is no change. */
  hold(forgiveIds: boolean): boolean {
    const { log } = this;
    for (let at = 0; at < log.length;) {
      const kind = log[at++];
      const target = log[at++] as Record<string, unknown>;
      const end = log[at++] as number;
      if (kind === ITEMS) {
        const list = target as unknown as unknown[];
        if (list.length !== end - at) return false;
        for (let index = 0; at < end;) if (!Object.is(list[index++], log[at++])) return false;
      } else if (kind === CUSTOM) {
        if (!(target as unknown as () => boolean)()) return false;
      } else {
        if (kind === MESSAGE && target.id !== log[at++] && !(forgiveIds && log[at - 1] == null)) return false;
        for (const key in target) {
          if (kind === MESSAGE && key === "id") continue;
          if (key !== log[at++] || !Object.is(target[key], log[at++])) return false;
        }
        if (at !== end) return false;
      }
    }
    return true;
  }

  private addCustom(holds: () => boolean): void {
    this.add(CUSTOM, holds, []);
  }

  private add(kind: number, target: object, held: readonly unknown[]): void {
    this.log.push(kind, target, this.log.length + 3 + held.length);
    for (const item of held) this.log.push(item);
  }
}

/** Keys and values in turn. */
function membersOf(target: object, except?: string): unknown[] {
  const members: unknown[] = [];
  for (const key in target) if (key !== except) members.push(key, (target as Record<string, unknown>)[key]);
  return members;
}
