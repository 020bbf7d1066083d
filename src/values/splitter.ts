/** Writes a value as blobs, so that two values share all but the pieces in which they differ. Python's pieces.py does the same. */
import {
  BULK_PIECE,
  GROUP_WIDTH,
  LIST_WIDTH,
  LONG_BLOB,
  LONG_MEMBER,
  LONG_TEXT,
  NUMBER_GROUP_WIDTH,
  TEXT_PIECE,
  UNCUT_TEXT,
} from "../protocol/limits";
import type { Hash, Json, JsonObject, Pieces, Value } from "../protocol/values";
import { isPieces, sizeApart } from "./pieces";
import { Recent } from "./recent";
import { isBulk, pieceEnd, sharedStart } from "./text-cuts";

type Container = Json[] | JsonObject;

interface Part {
  hash: Hash;
  size: number;
}

/** Some neighbouring members of a wide list or object. They give way to their `part` once they are stored. */
export interface Group {
  members?: Value;
  part?: Part;
}

/** In place of a wide list or object, for a writer that knows which of its groups it has seen before. */
export class Wide {
  constructor(
    readonly type: "list" | "object",
    readonly groups: Group[],
  ) {}
}

/** A run of refs ends after one hash in so many. */
const RUN_LENGTH = 8;
const HEAD_LENGTH = 64;

/** The items of a list or the keys of an object, in groups. Nothing if there are too few. */
export function groupsOf<Member>(members: readonly Member[]): Member[][] | undefined {
  const width = typeof members[0] === "number" ? NUMBER_GROUP_WIDTH : GROUP_WIDTH;
  if (members.length <= 2 * width) return undefined;
  const groups: Member[][] = [];
  for (let start = 0; start < members.length; start += width) groups.push(members.slice(start, start + width));
  return groups;
}

export class Splitter {
  private readonly texts = new Recent<string, Pieces>();
  /** By its start, the last text that was cut. One that grows is cut and hashed only where it is new. */
  private readonly cuts = new Recent<string, { text: string; parts: Part[] }>();
  private readonly nodes = new Recent<string, Part>();

  /** `secrets` are never cut, or the host could not find them. */
  constructor(
    private readonly store: (text: string) => Hash,
    private readonly secrets: () => readonly string[] = () => [],
  ) {}

  write(value: Value): Hash {
    return this.part(this.reduced(value as Json), LONG_BLOB).hash;
  }

  forgetUnused(): void {
    for (const memory of [this.texts, this.cuts, this.nodes]) memory.forgetUnused();
  }

  /** Without its long texts and wide containers. `isBare`: it has the user's keys, so its `$lg` is no tag. */
  private reduced(json: Json, isBare = false): Json {
    if (typeof json === "string") return json.length > LONG_TEXT ? this.text(json) : json;
    if (typeof json !== "object" || json === null) return json;
    const wide = json instanceof Wide ? json : wideOf(json);
    if (!wide) return this.withReducedMembers(json, isBare);
    const parts = wide.groups.map((group) => {
      group.part ??= this.part(this.withReducedMembers(group.members as Container, true), 0);
      delete group.members;
      return group.part;
    });
    return this.tree(wide.type, parts);
  }

  private withReducedMembers(container: Container, isBare: boolean): Container {
    const isTag = !isBare && "$lg" in container;
    return mapped(container, (member, key) => {
      const reduced = this.reduced(member, isTag && key === "fields");
      return isBare && key === "$lg" && typeof reduced === "string" ? this.apart(reduced) : reduced;
    });
  }

  private part(json: Json, room: number): Part {
    if (isPieces(json) && json.refs.length === 1) return { hash: json.refs[0]!, size: json.size };
    let text = JSON.stringify(json);
    if (text.length > room && typeof json === "object" && json !== null && !isPieces(json)) {
      json = mapped(json, (member) => (isLong(member) ? this.apart(member) : member));
      text = JSON.stringify(json);
    }
    return { hash: this.store(text), size: text.length + sizeApart(json) };
  }

  private apart(json: Json): Pieces {
    if (isPieces(json)) return json;
    const type = typeof json === "string" ? "text" : Array.isArray(json) ? "list" : "object";
    return nodeOf(type, 0, [this.part(json, LONG_BLOB)]);
  }

  private text(text: string): Pieces {
    let node = this.texts.get(text);
    if (node) return node;
    let [parts, rest] = [[] as Part[], text];
    for (const width of text.length <= UNCUT_TEXT ? [] : isBulk(text) ? [BULK_PIECE, TEXT_PIECE] : [TEXT_PIECE]) {
      const cut = this.cut(rest, width);
      [parts, rest] = [parts.concat(cut), rest.slice(sizeOf(cut))];
    }
    node = this.tree("text", rest === "" ? parts : [...parts, this.piece(rest)]);
    this.texts.set(text, node, text.length);
    return node;
  }

  /** Pieces from its start, until no more than `width` is left. */
  private cut(text: string, width: number): Part[] {
    const secrets = this.secrets();
    const head = `${width} ${text.slice(0, HEAD_LENGTH)}`;
    const earlier = this.cuts.get(head);
    const reach = width + Math.max(1, ...secrets.map(({ length }) => length));
    const lastStart = earlier ? sharedStart(text, earlier.text) - reach : -1;
    const parts: Part[] = [];
    for (let start = 0; text.length - start > width; start += parts.at(-1)!.size) {
      const known = start <= lastStart ? earlier?.parts[parts.length] : undefined;
      parts.push(known ?? this.piece(text.slice(start, pieceEnd(text, start, width, secrets))));
    }
    this.cuts.set(head, { text, parts }, text.length);
    return parts;
  }

  private piece(text: string): Part {
    return { hash: this.store(JSON.stringify(text)), size: text.length };
  }

  /** The hashes decide where a run of them ends, so a piece that is put in changes only the nodes above it. */
  private tree(type: Pieces["type"], parts: Part[], height = 0): Pieces {
    if (parts.length <= LIST_WIDTH) return nodeOf(type, height, parts);
    const above: Part[] = [];
    let start = 0;
    parts.forEach(({ hash }, at) => {
      const length = at + 1 - start;
      const isEnd = length === LIST_WIDTH || (length > 1 && hash.charCodeAt(0) % RUN_LENGTH === 0);
      if (isEnd || at + 1 === parts.length)
        above.push(this.node(nodeOf(type, height, parts.slice(start, (start = at + 1)))));
    });
    return this.tree(type, above, height + 1);
  }

  private node(node: Pieces): Part {
    const key = node.refs.join("");
    let part = this.nodes.get(key);
    if (!part) this.nodes.set(key, (part = { hash: this.store(JSON.stringify(node)), size: node.size }), key.length);
    return part;
  }
}

function wideOf(container: Container): Wide | undefined {
  if (Array.isArray(container)) {
    const groups = groupsOf(container)?.map((members) => ({ members }));
    return groups && new Wide("list", groups);
  }
  const groups = groupsOf(Object.keys(container))?.map((keys) => ({
    members: Object.fromEntries(keys.map((key) => [key, container[key]!])),
  }));
  return groups && new Wide("object", groups);
}

/** The same container, unless a member changes. */
function mapped(container: Container, map: (member: Json, key: string | number) => Json): Container {
  if (Array.isArray(container)) return container.map(map);
  let result = container;
  for (const key of Object.keys(container)) {
    const member = container[key]!;
    const changed = map(member, key);
    if (changed !== member) result = { ...result, [key]: changed };
  }
  return result;
}

function isLong(member: Json): boolean {
  return (typeof member === "string" || typeof member === "object") && JSON.stringify(member).length > LONG_MEMBER;
}

function sizeOf(parts: Part[]): number {
  return parts.reduce((sum, { size }) => sum + size, 0);
}

function nodeOf(type: Pieces["type"], height: number, parts: Part[]): Pieces {
  return { $lg: "pieces", type, size: sizeOf(parts), height, refs: parts.map(({ hash }) => hash) };
}
