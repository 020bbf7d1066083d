/** A thread's model and tool calls. Each is stored as a patch of the last of its kind, whose model and settings it mostly has. */
import { patched, patchOf, type Patch } from "./patches";
import type { CallRecord } from "./records";

/** A patch names its kind, and has no id. */
export type PackedCall = CallRecord | (Patch & Pick<CallRecord, "callKind">);

export class Calls {
  readonly records = new Map<string, CallRecord>();
  readonly inOrder: CallRecord[] = [];
  private readonly last = new Map<CallRecord["callKind"], CallRecord>();

  /** Adds the record, and gives what to store beside its id. */
  pack(call: CallRecord): PackedCall {
    const { id, callKind } = call;
    const base = this.last.get(callKind);
    this.add(call);
    return base ? { ...patchOf({ ...base, id }, call), callKind } : call;
  }

  /** Adds what was stored, in its order. Throws a `SyntaxError` if that does not fit. */
  unpack(id: string, packed: PackedCall): CallRecord {
    if (packed.id === id) return this.add(packed as CallRecord);
    return this.add({ ...patched(this.last.get(packed.callKind)!, packed as Patch), id });
  }

  clear(): void {
    this.records.clear();
    this.inOrder.length = 0;
    this.last.clear();
  }

  private add(call: CallRecord): CallRecord {
    this.records.set(call.id, call);
    this.inOrder.push(call);
    this.last.set(call.callKind, call);
    return call;
  }
}
