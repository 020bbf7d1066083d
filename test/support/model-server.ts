/**
 * A model server on loopback, for the real clients of both languages. It speaks OpenAI's Chat Completions and Responses,
 * Anthropic's Messages and Google's Gemini, and refuses what each of them refuses.
 *
 * `env` points the OpenAI and Anthropic clients here. Give Google's the variable GOOGLE_GEMINI_BASE_URL yourself, or they go
 * to the real address: as `baseUrl` in @langchain/google-genai, `endpoint` in @langchain/google and `base_url` in Python.
 */
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { anthropic } from "./providers/anthropic";
import { chatCompletions } from "./providers/chat-completions";
import { gemini } from "./providers/gemini";
import {
  AFTER_FIRST_WORD,
  type Answer,
  type ChatBody,
  type Provider,
  type ProviderName,
  textOf,
  wordsOf,
} from "./providers/provider";
import { responses } from "./providers/responses";

export type { ChatBody, ChatMessage, ProviderName } from "./providers/provider";

export interface RecordedRequest extends ChatBody {
  provider: ProviderName;
  /** As it was sent. */
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  /** Set once it is answered. */
  status?: number;
}

export interface Reply {
  content?: string;
  /** A reasoning item, a signed thinking block or a thought. Chat Completions has none. */
  reasoning?: string;
  /** An id defaults to one with the request's number in it. */
  toolCalls?: { name: string; args: unknown; id?: string }[];
  /** The reply ends for its length, after so many characters of its last call's arguments. */
  cutOffAt?: number;
  /** A request to stream is answered with 400. */
  refusesStreaming?: boolean;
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
  /** For ChatOpenAI's `configuration.baseURL` or `base_url`. */
  url: string;
  /** The same for the other providers' clients, which add the version themselves. */
  origin: string;
  env: ReturnType<typeof environmentFor>;
  /** Every request, refused ones too. */
  requests: RecordedRequest[];
  /** Queues replies for the next requests. Once they are used up, the server's responder answers. */
  script(...replies: (Reply | string)[]): void;
  close(): Promise<void>;
}

const PROVIDERS: Provider[] = [chatCompletions, responses, anthropic, gemini];

const echo: Responder = ({ messages }) => `You said: ${textOf(messages.at(-1)?.content)}`;

const environmentFor = (origin: string) => ({
  OPENAI_API_KEY: "sk-loopback-test",
  OPENAI_BASE_URL: `${origin}/v1`,
  OPENAI_MODEL: "loopback-model",
  ANTHROPIC_API_KEY: "sk-ant-loopback-test",
  ANTHROPIC_API_URL: origin,
  ANTHROPIC_BASE_URL: origin,
  GOOGLE_API_KEY: "google-loopback-test",
  GOOGLE_GEMINI_BASE_URL: origin,
});

export async function startModelServer(respond: Responder = echo): Promise<ModelServer> {
  const requests: RecordedRequest[] = [];
  const scripted: (Reply | string)[] = [];
  const server = createServer(async (request, response) => {
    const path = request.url!.split("?")[0]!;
    const provider = PROVIDERS.find((one) => one.path.test(path));
    if (!provider) return refuse(response, chatCompletions, 404, `There is no ${path}.`);
    const read = await json(request)
      .then((body) => readRequest(provider, body as never, path))
      .catch(() => undefined);
    if (!read?.view.messages.length) return refuse(response, provider, 400, "The request has no list of messages.");
    const { body, view, problem } = read;
    const record: RecordedRequest = { ...view, provider: provider.name, body, headers: request.headers };
    const serial = requests.push(record);
    if (problem) refuse(response, provider, 400, problem);
    else {
      const reply = scripted.shift() ?? respond(view);
      await send(response, provider, view, typeof reply === "string" ? { content: reply } : reply, serial);
    }
    if (response.headersSent) record.status = response.statusCode;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/v1`,
    origin,
    env: environmentFor(origin),
    requests,
    script: (...replies) => void scripted.push(...replies),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function readRequest(provider: Provider, body: never, path: string) {
  const view = provider.view(body, path);
  return { body, view, problem: provider.problem(body, view) };
}

function refuse(response: ServerResponse, provider: Provider, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify(provider.error(status, message)));
}

function answerOf({ model, messages }: ChatBody, reply: Reply, serial: number): Answer {
  const { content: text, reasoning, toolCalls = [], cutOffAt } = reply;
  const calls = toolCalls.map(({ name, args, id }, index) => {
    const isCutOff = cutOffAt !== undefined && index === toolCalls.length - 1;
    const whole = JSON.stringify(args);
    return {
      id: id ?? `call_${serial}_${index}`,
      name,
      arguments: isCutOff ? whole.slice(0, cutOffAt) : whole,
      isCutOff,
    };
  });
  const usage = reply.usage ?? {
    input: messages.flatMap(({ content }) => wordsOf(textOf(content))).length,
    output: wordsOf(text).length + calls.length,
  };
  const tag = hash("sha256", JSON.stringify(messages)).slice(0, 12);
  return { model, serial, tag, text, reasoning, calls, isCutOff: cutOffAt !== undefined, usage };
}

async function send(
  response: ServerResponse,
  provider: Provider,
  view: ChatBody,
  reply: Reply,
  serial: number,
): Promise<void> {
  if (reply.fault === "hang") return;
  if (typeof reply.fault === "number")
    return refuse(response, provider, reply.fault, `The server answers ${reply.fault}.`);
  if (reply.refusesStreaming && view.stream) return refuse(response, provider, 400, "This model does not stream.");
  const answer = answerOf(view, reply, serial);

  if (!view.stream) {
    await reply.hold;
    if (reply.fault === "drop") return void response.destroy();
    response.writeHead(200, { "content-type": "application/json" });
    return void response.end(JSON.stringify(provider.whole(answer)));
  }

  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of provider.stream(answer, view)) {
    if (event === AFTER_FIRST_WORD) {
      await reply.hold;
      if (reply.fault === "drop") return void response.destroy();
    } else {
      const name = event.name ? `event: ${event.name}\n` : "";
      const data = typeof event.data === "string" ? event.data : JSON.stringify(event.data);
      await new Promise((sent) => response.write(`${name}data: ${data}\n\n`, sent));
    }
  }
  response.end();
}
