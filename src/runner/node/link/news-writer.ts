/** Sends the notification `files` ahead of any message that follows a file's use. */
import type { Message, NotificationMessage } from "vscode-jsonrpc/node";
import { PipeWriter } from "../../../protocol/runner/pipe-writer";
import { takeNews } from "../loading/dependencies";

export class NewsWriter extends PipeWriter {
  override async write(message: Message): Promise<void> {
    await Promise.all([this.writeNews(), super.write(message)]);
  }

  async writeNews(): Promise<void> {
    const params = takeNews();
    const notification: NotificationMessage = { jsonrpc: "2.0", method: "files", params };
    if (params) await super.write(notification);
  }
}
