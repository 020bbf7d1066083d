/** Says how one JSON object differs from another, so that a record need not repeat the one before it. */

/**
 * By key: a plain value, or `[value]`, takes the old one's place or comes last. `[value, index]` comes at that place among
 * the keys, whose order users see. `[]` removes the key, and an object is a patch of the old value. A list's keys are its indexes.
 */
export type Patch = { [key: string]: Change };
type Change = string | number | boolean | null | [] | [value: unknown, index?: number] | Patch;

type Members = Record<string, unknown>;

/** A member that is `undefined` counts as missing, as in JSON. */
export function patchOf(base: object, next: object): Patch {
  return changesIn(base as Members, next as Members) ?? {};
}

function changesIn(base: Members, next: Members): Patch | undefined {
  const [oldKeys, keys] = [Object.keys(base), Object.keys(next)];
  let at = 0;
  while (at < keys.length && keys[at] === oldKeys[at] && base[keys[at]!] === next[keys[at]!]) at++;
  return at === keys.length && at === oldKeys.length ? undefined : changesFrom(base, next, oldKeys, keys);
}

function changesFrom(base: Members, next: Members, oldKeys: string[], keys: string[]): Patch | undefined {
  let patch: Patch | undefined;
  let at = 0;
  let index = 0;
  const note = (key: string, change: Change): void => put((patch ??= {}), key, change);
  /** Passes the old keys that are gone or have moved ahead. */
  const skipTo = (key?: string): void => {
    for (let old; (old = oldKeys[at]) !== undefined; at++) {
      if (base[old] === undefined) continue;
      if (old === key) return;
      if (!Object.hasOwn(next, old) || next[old] === undefined) note(old, []);
      else if (!patch || !Object.hasOwn(patch, old)) return;
    }
  };
  for (const key of keys) {
    const value = next[key];
    if (value === undefined) continue;
    if (oldKeys[at] !== key || base[key] === undefined) skipTo(key);
    if (oldKeys[at] === key) {
      at++;
      const change = base[key] === value ? undefined : changeOf(base[key], value);
      if (change !== undefined) note(key, change);
    } else note(key, at < oldKeys.length ? [value, index] : changeOf(undefined, value)!);
    index++;
  }
  skipTo();
  return patch;
}

function changeOf(old: unknown, value: unknown): Change | undefined {
  if (!hasMembers(value)) return value as Change;
  const isAlike = Array.isArray(value)
    ? Array.isArray(old) && old.length > 0 === value.length > 0 && old.length <= value.length
    : hasMembers(old) && !Array.isArray(old);
  return isAlike ? changesIn(old as Members, value) : [value];
}

/** `base` stays as it is, and shares what no patch touches. Throws a `SyntaxError` for a patch that does not fit. */
export function patched<Whole extends object>(base: Whole, ...patches: Patch[]): Whole {
  const copies = new Set<Members>();

  function apply(old: unknown, patch: Patch): Members {
    if (!hasMembers(old) || !hasMembers(patch)) throw new SyntaxError("a patch has nothing to change");
    const isList = Array.isArray(old);
    let next = copies.has(old) ? old : ((isList ? [...old] : { ...old }) as Members);
    const placed: [key: string, index: number][] = [];
    for (const key of Object.keys(patch)) {
      const change = patch[key]!;
      if (isList && !(Number(key) <= Number(next.length))) throw new SyntaxError("a patch leaves a gap in a list");
      if (!Array.isArray(change)) {
        put(next, key, hasMembers(change) ? apply(Object.hasOwn(next, key) && next[key], change) : change);
      } else if (change.length === 0) delete next[key];
      else {
        put(next, key, change[0]);
        if (change[1] !== undefined) placed.push([key, change[1]]);
      }
    }
    if (placed.length > 0) next = reordered(next, placed);
    copies.add(next);
    return next;
  }

  return patches.reduce(apply, base as Members) as Whole;
}

function reordered(members: Members, placed: [key: string, index: number][]): Members {
  const moved = new Set(placed.map(([key]) => key));
  const keys = Object.keys(members).filter((key) => !moved.has(key) && members[key] !== undefined);
  for (const [key, index] of placed.sort((a, b) => a[1] - b[1])) keys.splice(index, 0, key);
  return Object.fromEntries(keys.map((key) => [key, members[key]]));
}

function hasMembers(value: unknown): value is Members {
  return typeof value === "object" && value !== null;
}

function put(members: Members, key: string, value: unknown): void {
  if (key !== "__proto__") members[key] = value;
  else Object.defineProperty(members, key, { value, enumerable: true, writable: true, configurable: true });
}
