/** The calls of one process: it records each, and hands the host's requests to the one that they name. */
import { messageOf } from "../../../protocol/errors";
import { KEPT_CALLS } from "../../../protocol/limits";
import type { RunnerMethod, RunnerParams } from "../../../protocol/runner/methods";
import { answering } from "../drive/serve";
import { setSecretTexts } from "../values/secret-texts";
import { Call, type Found } from "./call";
import { BEHIND, type Connection } from "./connection";

export class Calls {
  private readonly kept = new Map<number, Call>();
  private newestId = 0;

  constructor(
    readonly connection: Connection,
    readonly mayHold: boolean,
  ) {
    const answer = answering(connection.peer);
    answer("secrets", ({ texts }) => (setSecretTexts(texts), null));
    connection.peer.onUnknown = (method) => answer(method as RunnerMethod, (params) => this.answer(method, params));
    connection.onClose(() => this.kept.forEach((call) => call.stopRecording()));
  }

  async observe(found: Found, runLoop: () => Promise<void>): Promise<void> {
    if (!this.connection.isOpen) return runLoop();
    if (this.connection.isBehind) return (this.connection.trouble(BEHIND), runLoop());
    const id = --this.newestId;
    let call: Call;
    try {
      call = new Call(id, found, this.connection, this.mayHold);
      this.connection.began(call.news);
    } catch (error) {
      this.connection.trouble(`A call was not recorded, through a fault of the debugger's: ${messageOf(error)}`);
      return runLoop();
    }
    this.kept.set(id, call);
    try {
      await call.record(runLoop);
    } finally {
      this.forgetOld();
    }
  }

  private answer(method: string, params: unknown): never {
    const { call: named, runId } = params as { call?: number; runId?: number };
    const call = this.kept.get(named ?? runId ?? 0);
    if (call) return call.answer(method as RunnerMethod, params as RunnerParams<RunnerMethod>) as never;
    throw new Error("The application no longer has this call. Repeat the request.");
  }

  private forgetOld(): void {
    for (const [id, call] of this.kept)
      if (!call.isUnderWay && (!this.mayHold || id - this.newestId >= KEPT_CALLS)) this.kept.delete(id);
  }
}
