/** Stands on loopback before a server, to note its requests and to make some of them fail. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./dap";

/** True if it has dealt with the request. */
export type Fault = (request: IncomingMessage, response: ServerResponse) => unknown;

export async function startProxy(target: string) {
  const proxy = { address: "", fault: undefined as Fault | undefined, requests: [] as IncomingMessage[] };
  const server = createServer(async (request, response) => {
    proxy.requests.push(request);
    if (await proxy.fault?.(request, response)) return;
    const { method, headers, url } = request;
    const onward = forward(target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void (server.closeAllConnections(), server.close()));
  proxy.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;
}

/** The `https` address of a server whose certificate is signed by itself. */
export async function startUntrustedServer(): Promise<string> {
  const cwd = scratchFolder();
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd, stdio: "pipe" });
  const server = createTlsServer({ key: readFileSync(join(cwd, "key")), cert: readFileSync(join(cwd, "cert")) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
