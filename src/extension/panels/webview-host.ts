/** Puts one of the two pages into a webview, and carries its messages. */
import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { messageOf, UserError } from "../../protocol/errors";
import type { FromWebview, ToWebview } from "../../protocol/webview/messages";

export type Call = Extract<FromWebview, { kind: "call" }>;

export interface PageServices {
  extensionUri: vscode.Uri;
  /** What a page needs to know when it has loaded. */
  greeting(): ToWebview[];
  answer(call: Call): Promise<unknown>;
}

const TITLES = { graph: "Graph", state: "State" };

export class WebviewHost {
  private webview?: vscode.Webview;
  private isReady = false;
  private held: ToWebview[] = [];

  constructor(
    private readonly page: keyof typeof TITLES,
    private readonly services: PageServices,
  ) {}

  attach(container: vscode.WebviewPanel | vscode.WebviewView): void {
    const { webview } = container;
    const folder = vscode.Uri.joinPath(this.services.extensionUri, "dist", "webview");
    this.webview = webview;
    webview.options = { enableScripts: true, enableCommandUris: false, localResourceRoots: [folder] };
    const listener = webview.onDidReceiveMessage((message: FromWebview) => this.receive(message));
    container.onDidDispose(() => {
      listener.dispose();
      if (this.webview !== webview) return;
      this.webview = undefined;
      this.isReady = false;
    });
    webview.html = this.html(webview, folder);
  }

  /** For news that the greeting makes up for: a page that has not loaded misses it. */
  post(message: ToWebview): void {
    if (this.isReady) void this.webview?.postMessage(message);
  }

  /** Waits for the page to load, if it has not. */
  deliver(message: ToWebview): void {
    if (this.isReady) this.post(message);
    else this.held.push(message);
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.kind === "ready") {
      this.isReady = true;
      for (const first of [...this.services.greeting(), ...this.held.splice(0)]) this.post(first);
      return;
    }
    try {
      this.post({ kind: "result", id: message.id, result: await this.services.answer(message) });
    } catch (error) {
      const { code = "internal", source } = error instanceof UserError ? error : {};
      this.post({ kind: "failure", id: message.id, code, message: messageOf(error), source });
    }
  }

  private html(webview: vscode.Webview, folder: vscode.Uri): string {
    const nonce = randomBytes(18).toString("base64url");
    const address = (extension: string): vscode.Uri =>
      webview.asWebviewUri(vscode.Uri.joinPath(folder, `${this.page}.${extension}`));
    const policy = [
      "default-src 'none'",
      `script-src 'nonce-${nonce}'`,
      `style-src ${webview.cspSource} 'nonce-${nonce}'`,
      `font-src ${webview.cspSource}`,
      "img-src data:",
      "base-uri 'none'",
      "form-action 'none'",
    ];
    return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta property="csp-nonce" content="${nonce}" nonce="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${TITLES[this.page]}</title>
    <link rel="stylesheet" href="${address("css")}">
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${address("js")}"></script>
  </body>
</html>`;
  }
}
