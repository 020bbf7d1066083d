/** The servers that the user has named or confirmed in this workspace. Any other comes from a file, and is sent no key unasked. */
import type * as vscode from "vscode";
import { isServerAddress, serverAddress } from "../../protocol/server-address";
import { confirm } from "../notifications";

const KNOWN_SERVERS = "knownServers";

export class KnownServers {
  constructor(private readonly memory: vscode.Memento) {}

  get last(): string | undefined {
    return this.all[0];
  }

  add(given: string): string {
    const address = serverAddress(given);
    void this.memory.update(KNOWN_SERVERS, [...new Set([address, ...this.all])]);
    return address;
  }

  /** True also for a source that is no server. `namedBy` says where its address comes from. */
  async allows(source: unknown, namedBy: string): Promise<boolean> {
    if (typeof source !== "string" || !isServerAddress(source)) return true;
    const address = serverAddress(source);
    const detail = `${namedBy} names this server. Connecting sends it the project's LANGGRAPH_API_KEY or LANGSMITH_API_KEY.`;
    if (!this.all.includes(address) && !(await confirm(`Connect to ${address}?`, detail, "Connect"))) return false;
    this.add(address);
    return true;
  }

  private get all(): string[] {
    return this.memory.get(KNOWN_SERVERS, []);
  }
}
