/** Turns stored values into those of a transcript, and back. A kept one is the same on any machine, and safe to commit. */
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import type { Hash, Json, Value } from "../../protocol/values";
import { PROJECT, withoutFolder } from "../../store/threads/file-paths";
import type { Values } from "../../store/values";
import { listItems } from "../../values/blobs";
import { asValue, fieldsOf, isListNode, isTagged } from "../../values/forms";
import { mapMembers, withKeys } from "../../values/inline";
import { kindOf } from "../credentials/rules";
import type { Secrets } from "../credentials/secrets";
import { withoutPlaceholders } from "./placeholders";

const HOME = "<home>";
const PATH = new RegExp(String.raw`(?:${PROJECT}|${HOME})(?:\\{1,2}[\w.-]+)+`, "g");

/** Gives a value of the record as today's run is to get it. It throws for a lossy one, which `what` names. */
export type Live = (value: Value, what: string) => Value;

export class Portable {
  private readonly folders: [folder: string, name: string][];
  /** One object for each hash, so that states share what has not changed. */
  private readonly known = new Map<Hash, Value>();

  /** A stored thread stays on this machine, so it loses only what the records of its calls have lost. */
  constructor(
    cwd: string,
    private readonly secrets: Secrets,
    private readonly isKept: boolean,
  ) {
    const [project, home] = [realpathSync(cwd), homedir()];
    this.folders = isKept
      ? [
          [cwd, PROJECT],
          [project, PROJECT],
          [home, HOME],
        ]
      : [];
  }

  readonly text = (given: string): string => {
    const text = withoutPlaceholders(given);
    if (!this.isKept) return this.secrets.certain.replace(text);
    const hidden = this.folders.reduce(
      (rest, [folder, name]) => withoutFolder(rest, folder, name),
      this.secrets.hide(text),
    );
    return sep === "/" ? hidden : hidden.replace(PATH, (path) => path.replace(/\\+/g, "/"));
  };

  read(values: Values, hash: Hash, name?: string): Value {
    if (!this.known.has(hash)) this.known.set(hash, this.of(values.read(hash), values, name));
    return this.known.get(hash)!;
  }

  json(json: Json): Value {
    return this.of(asValue(json));
  }

  /** A credential that is known only by its member's name may have been passed before it was found. */
  forget(): void {
    this.known.clear();
  }

  /** For today's run. Forward slashes do on Windows too, and need no escaping in a text of JSON. */
  local(value: Value): Value {
    const restored = (text: string): string =>
      this.folders.reduce((rest, [folder, name]) => rest.replaceAll(name, () => folder.replaceAll(sep, "/")), text);
    if (!this.isKept) return value;
    return typeof value === "string"
      ? restored(value)
      : withKeys(
          mapMembers(value, (member) => this.local(member)),
          restored,
        );
  }

  /** `name` is that of the member which it is, or is in. */
  private of(value: Value, values?: Values, name = ""): Value {
    if (typeof value === "string") {
      if (this.isKept && isCredential(name, value)) this.secrets.addSettings({ context: { secret: value } });
      return this.text(value);
    }
    if (isListNode(value)) return listItems(value, values!.read).map((item) => this.read(values!, item, name));
    if (isTagged(value) && value.$lg === "bytes") return value;
    const members = mapMembers(value, (member, key) => this.of(member, values, typeof key === "string" ? key : name));
    const whole = this.isKept ? withKeys(members, this.text) : members;
    if (!isTagged(whole) || !(whole.lossy || whole.$lg === "error")) return whole;
    // It names an object of the process that wrote it.
    const { meta, ...rest } = whole;
    return rest;
  }
}

/** A mere `key` or `signature` is more often data, such as the signature that a provider gives a reply. */
function isCredential(name: string, text: string): boolean {
  return /^(\w+ )?\S+$/.test(text) && kindOf(name, "a word") === "credential";
}

/** The type of the first part that a new process could not build again. `toCompare`: of one whose content is unknown too. */
export function lossIn(value: Value, toCompare = false, visited = new WeakSet<object>()): string | undefined {
  if (!(value instanceof Object) || visited.has(value)) return undefined;
  visited.add(value);
  const fields = fieldsOf(value);
  const isKnown = fields && (toCompare || fields.lg_name === "Command");
  let loss = isTagged(value) && value.lossy && !isKnown ? (value.label ?? "value") : undefined;
  mapMembers(value, (member) => ((loss ??= lossIn(member, toCompare, visited)), member));
  return loss;
}
