/**
 * Writes JSON-RPC messages, all of one tick in one system call. The library's own writer makes two for each message
 * and waits between them, which was most of what a step cost.
 */
import type { Writable } from "node:stream";
import { AbstractMessageWriter, type Message, type MessageWriter } from "vscode-jsonrpc/node";

export class PipeWriter extends AbstractMessageWriter implements MessageWriter {
  constructor(private readonly pipe: Writable) {
    super();
  }

  async write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    this.pipe.cork();
    this.pipe.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    process.nextTick(() => this.pipe.uncork());
  }

  end(): void {
    this.pipe.end();
  }
}
