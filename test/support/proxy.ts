/** Stands on loopback before a server, to note its requests and to make some of them fail. */
import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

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
