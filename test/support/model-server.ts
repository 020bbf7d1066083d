/** An OpenAI-compatible chat server on loopback, for the real ChatOpenAI clients of both languages. */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ChatMessage {
  role: string;
  content?: unknown;
  name?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatBody {
  model: string;
  messages: ChatMessage[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  tools?: { function: { name: string } }[];
}

export interface RecordedRequest extends ChatBody {
  headers: IncomingHttpHeaders;
  /** Set once it is answered. */
  status?: number;
}

export interface Reply {
  content?: string;
  toolCalls?: { name: string; args: unknown; id?: string }[];
  /** Default: one token for each word. */
  usage?: { input: number; output: number };
  /** `hang` never answers, `drop` cuts the connection after the first word, a number is an HTTP status. */
  fault?: "hang" | "drop" | number;
  /** The reply waits for this: a stream after its first word, any other before it starts. */
  hold?: Promise<unknown>;
}

/** Text stands for `{ content }`. */
export type Responder = (request: ChatBody) => Reply | string;

export interface ModelServer {
  /** For `configuration.baseURL` or `base_url`. */
  url: string;
  /** Points ChatOpenAI at this server. */
  env: { OPENAI_API_KEY: string; OPENAI_BASE_URL: string; OPENAI_MODEL: string };
  /** Every request, refused ones too. */
  requests: RecordedRequest[];
  /** Queues replies for the next requests. Once they are used up, the server's responder answers. */
  script(...replies: (Reply | string)[]): void;
  close(): Promise<void>;
}

const echo: Responder = ({ messages }) => `You said: ${textOf(messages.at(-1))}`;

export async function startModelServer(respond: Responder = echo): Promise<ModelServer> {
  const requests: RecordedRequest[] = [];
  const scripted: (Reply | string)[] = [];
  const server = createServer(async (request, response) => {
    if (request.url !== "/v1/chat/completions") return refuse(response, 404, `There is no ${request.url}.`);
    const body = (await json(request).catch(() => undefined)) as ChatBody | undefined;
    if (!body?.messages?.length) return refuse(response, 400, "'messages' must be a list that is not empty.");
    const record: RecordedRequest = { ...body, headers: request.headers };
    const serial = requests.push(record);
    const problem = pairingProblem(body.messages);
    if (problem) refuse(response, 400, problem);
    else {
      const reply = scripted.shift() ?? respond(body);
      await answer(response, body, typeof reply === "string" ? { content: reply } : reply, serial);
    }
    if (response.headersSent) record.status = response.statusCode;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    env: { OPENAI_API_KEY: "sk-loopback-test", OPENAI_BASE_URL: url, OPENAI_MODEL: "loopback-model" },
    requests,
    script: (...replies) => void scripted.push(...replies),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Providers want each tool call answered, once, by the messages that directly follow it. */
function pairingProblem(messages: ChatMessage[]): string | undefined {
  let waiting: string[] = [];
  for (const message of messages) {
    if (message.role === "tool") {
      const index = waiting.indexOf(message.tool_call_id ?? "");
      if (index < 0) return `The tool result ${message.tool_call_id} has no tool call before it.`;
      waiting.splice(index, 1);
    } else if (waiting.length > 0) break;
    else waiting = (message.tool_calls ?? []).map(({ id }) => id);
  }
  return waiting.length > 0 ? `The tool calls ${waiting.join(", ")} have no tool result after them.` : undefined;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  const type = status === 429 ? "rate_limit_error" : "invalid_request_error";
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify({ error: { message, type, param: null, code: null } }));
}

function textOf(message: ChatMessage | undefined): string {
  const content = message?.content ?? "";
  return Array.isArray(content) ? content.map((block) => block.text ?? "").join("") : String(content);
}

const wordsOf = (text: string): string[] => text.match(/\s*\S+\s*/g) ?? [];

async function answer(response: ServerResponse, body: ChatBody, reply: Reply, serial: number): Promise<void> {
  if (reply.fault === "hang") return;
  if (typeof reply.fault === "number") return refuse(response, reply.fault, `The server answers ${reply.fault}.`);

  const words = wordsOf(reply.content ?? "");
  const calls = (reply.toolCalls ?? []).map(({ name, args, id }, index) => ({
    id: id ?? `call_${serial}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const { input, output } = reply.usage ?? {
    input: body.messages.map(textOf).flatMap(wordsOf).length,
    output: words.length + calls.length,
  };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const envelope = { id: `chatcmpl-${serial}`, created: Math.floor(Date.now() / 1000), model: body.model };

  if (!body.stream) {
    await reply.hold;
    if (reply.fault === "drop") return void response.destroy();
    const message = { role: "assistant", content: reply.content ?? null, tool_calls: calls[0] && calls };
    const choices = [{ index: 0, message, finish_reason }];
    response.writeHead(200, { "content-type": "application/json" });
    return void response.end(JSON.stringify({ ...envelope, object: "chat.completion", choices, usage }));
  }

  const send = (fields: object): Promise<unknown> => {
    const chunk = { ...envelope, object: "chat.completion.chunk", ...fields };
    return new Promise((sent) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, sent));
  };
  const sendDelta = (delta: object, finish: string | null = null): Promise<unknown> =>
    send({ choices: [{ index: 0, delta, finish_reason: finish }] });

  response.writeHead(200, { "content-type": "text/event-stream" });
  await sendDelta({ role: "assistant", content: words[0] ?? "" });
  await reply.hold;
  if (reply.fault === "drop") return void response.destroy();
  for (const content of words.slice(1)) await sendDelta({ content });
  for (const [index, { function: call, ...rest }] of calls.entries()) {
    await sendDelta({ tool_calls: [{ index, ...rest, function: { name: call.name, arguments: "" } }] });
    for (const piece of call.arguments.match(/[^]{1,8}/gu) ?? []) {
      await sendDelta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  await sendDelta({}, finish_reason);
  if (body.stream_options?.include_usage) await send({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}
