/** Where an application's processes join: it pairs the two pipes of each. */
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../protocol/errors";
import { PROCESS_ID_LENGTH } from "../../protocol/limits";
import { targetErrors } from "../targets/errors";
import type { Pipes } from "../targets/link";
import { listenForRunners, type Listening } from "../targets/pipes";
import { Backlog } from "./backlog";

/** A process that outlives the command counts as done once it has sent nothing for this long. */
const QUIET_MS = 300;
const LOOK_MS = 10;
const LONGEST_DRAIN_MS = 10_000;

export class Entrance {
  private readonly listening: Listening;
  private readonly sockets = new Set<Socket>();
  private readonly backlog = new Backlog();
  private readonly halves = new Map<string, Partial<Record<keyof Pipes, Socket>>>();

  constructor(
    private readonly onProcess: (pipes: Pipes, closed: Promise<unknown>) => void,
    onFailure: (error: Error) => void,
  ) {
    this.listening = listenForRunners((socket, end) => this.admit(socket, end));
    for (const server of this.listening.servers)
      server.on("error", (error) => onFailure(targetErrors.noPipes(messageOf(error))));
  }

  get address(): string {
    return this.listening.address;
  }

  get hasProcesses(): boolean {
    return this.sockets.size > 0;
  }

  /** After the command's end. It resolves when what its processes have sent has been handled. */
  async drain(): Promise<void> {
    const bytesRead = (): number => [...this.sockets].reduce((sum, socket) => sum + socket.bytesRead, 0);
    const since = performance.now();
    // Looks are counted and not timed, as writing the store may keep us from reading.
    for (let quietLooks = 0, read = -1; quietLooks * LOOK_MS < QUIET_MS; quietLooks++) {
      await sleep(LOOK_MS);
      if (!this.hasProcesses) break;
      if (read !== (read = bytesRead()) && performance.now() - since < LONGEST_DRAIN_MS) quietLooks = 0;
    }
    await this.backlog.caughtUp();
  }

  close(): void {
    this.listening.stop();
    this.backlog.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private admit(socket: Socket, end: keyof Pipes): void {
    this.sockets.add(socket);
    socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
    const readId = (): void => {
      const id = (socket.read(PROCESS_ID_LENGTH) as Buffer | null)?.toString();
      if (id === undefined) return;
      socket.off("readable", readId);
      this.pair(id, { ...this.halves.get(id), [end]: socket });
    };
    socket.on("readable", readId);
  }

  private pair(id: string, half: Partial<Record<keyof Pipes, Socket>>): void {
    const { toRunner, fromRunner } = half;
    if (!toRunner || !fromRunner) return void this.halves.set(id, half);
    this.halves.delete(id);
    const { messages, handled } = this.backlog.add(fromRunner);
    this.onProcess({ toRunner: toRunner.resume(), fromRunner: messages }, handled);
  }
}
