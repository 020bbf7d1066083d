/** When two calls send the very same, so that one's reply will do for the other. `Tolerance` knows what else may differ. */
import type { Hash, Json, JsonObject, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { hashOf } from "../../values/blobs";
import { fieldsOf, isAbsent, isListNode, isObject, isTagged, mapValues, shown } from "../../values/forms";
import type { Secrets } from "../credentials/secrets";
import { withoutTransport } from "./model-settings";
import { sentPartOf } from "./sent-part";

/** Of a model's class, its fields and a call's options. Only this is stored, as they are seldom meant to be seen. */
export function digestOfSetup(setup: JsonObject): string {
  return digestOf(withoutTransport(setup));
}

/** Digests are worked out when they are compared, so a change of these rules holds for stored calls too. */
export class Sameness {
  private readonly digests = new Map<Hash, string>();

  constructor(
    private readonly values: Pick<Values, "read">,
    private readonly secrets: Secrets,
  ) {}

  /** Conversations share the nodes of their lists, so this reads only what is new. */
  ofMessages(hash: Hash): string {
    let digest = this.digests.get(hash);
    if (digest === undefined) {
      const value = this.values.read(hash);
      digest = isListNode(value)
        ? digestOf(value.refs.map((ref) => this.ofMessages(ref)))
        : digestOf(this.sent(hash, true));
      this.digests.set(hash, digest);
    }
    return digest;
  }

  /** What the digests are made of: one message, or a tool's arguments. */
  sent(hash: Hash, isMessage: boolean): Json {
    const steady = this.steady(this.values.read(hash));
    return isMessage ? sentPartOf(steady) : steady;
  }

  ofArguments(hash: Hash): string {
    return digestOf(this.sent(hash, false));
  }

  ofParameters(parameters: Json): string {
    return digestOf(withoutTransport(parameters));
  }

  /** Without what differs between two runs that send the same. */
  private steady(value: Value): Json {
    // A message from a checkpoint has its credential, and one from a call's record does not.
    if (typeof value === "string") return this.secrets.certain.replace(value);
    if (Array.isArray(value)) return value.map((item) => this.steady(item));
    if (isTagged(value) && value.$lg === "opaque") return value.label ?? null;
    const fields = fieldsOf(value);
    if (!fields) return shown(value, this.values.read);
    const present = Object.fromEntries(Object.entries(fields).filter(([, field]) => !isAbsent(field)));
    return mapValues(present, (field) => this.steady(field));
  }
}

function digestOf(value: Json): string {
  const inOrder = (_key: string, member: Json): Json =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member;
  return hashOf(JSON.stringify(value, inOrder));
}
