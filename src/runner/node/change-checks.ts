/**
 * Cheap tests of whether an object still holds what it held. They compare by identity, so a long conversation is
 * checked at each step without being serialised again.
 */

/** With `forgiveIds`, an id that LangGraph's reducer has stamped on a message is no change. */
export type Check = (forgiveIds: boolean) => boolean;

type Members = Record<string, unknown>;

export function itemsCheck(read: () => readonly unknown[]): Check {
  const before = [...read()];
  return () => {
    const now = read();
    if (now.length !== before.length) return false;
    for (let index = 0; index < now.length; index++) if (!Object.is(now[index], before[index])) return false;
    return true;
  };
}

export function membersCheck(target: object, except?: string): Check {
  const members = target as Members;
  const keys: string[] = [];
  for (const key in members) if (key !== except) keys.push(key);
  const values = keys.map((key) => members[key]);
  return () => {
    let index = 0;
    for (const key in members) {
      if (key === except) continue;
      if (key !== keys[index] || !Object.is(members[key], values[index])) return false;
      index++;
    }
    return index === keys.length;
  };
}

export function messageCheck(message: { id?: unknown }): Check {
  const { id } = message;
  const others = membersCheck(message, "id");
  return (forgiveIds) => (message.id === id || (forgiveIds && id == null)) && others(forgiveIds);
}

export function bytesCheck(bytes: Buffer): Check {
  const before = Buffer.from(bytes);
  return () => before.equals(bytes);
}
