/** What the loopback server asks of each provider's API, and the view of a request that they all share. */

export interface ChatMessage {
  role: string;
  content?: unknown;
  name?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

/** A request in the words of Chat Completions. Of the other APIs' content it keeps the text. */
export interface ChatBody {
  model: string;
  messages: ChatMessage[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  tools?: { function: { name: string } }[];
}

export interface Call {
  id: string;
  name: string;
  /** JSON, unless the call is cut off. */
  arguments: string;
  isCutOff: boolean;
}

/** A reply with its defaults filled in. */
export interface Answer {
  model: string;
  /** The request's number, for ids that must be unique. */
  serial: number;
  /** Follows from the request's messages, for ids that clients send back: equal runs then make equal requests. */
  tag: string;
  text: string | undefined;
  reasoning: string | undefined;
  calls: Call[];
  isCutOff: boolean;
  usage: { input: number; output: number };
}

/** Where a stream waits for a reply's `hold`, or is dropped. */
export const AFTER_FIRST_WORD = Symbol("after the first word");

export type StreamEvent = { name?: string; data: object | string } | typeof AFTER_FIRST_WORD;

export type ProviderName = "chat-completions" | "responses" | "anthropic" | "gemini";

export interface Provider<Body = never> {
  name: ProviderName;
  path: RegExp;
  view(body: Body, path: string): ChatBody;
  /** Why the real API would answer 400. */
  problem(body: Body, view: ChatBody): string | undefined;
  error(status: number, message: string): object;
  whole(answer: Answer): object;
  stream(answer: Answer, view: ChatBody): Iterable<StreamEvent>;
}

export const wordsOf = (text: string | undefined): string[] => text?.match(/\s*\S+\s*/g) ?? [];

export const piecesOf = (json: string): string[] => json.match(/[^]{1,8}/gu) ?? [];

export function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((block) => block.text ?? "").join("") : String(content ?? "");
}

export const toolsNamed = (tools: { name?: string }[] | undefined): ChatBody["tools"] =>
  tools?.flatMap(({ name }) => (name ? [{ function: { name } }] : []));

/** Each tool call wants an answer, once, from the messages that directly follow it. */
export function pairingProblem(messages: ChatMessage[]): string | undefined {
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

/** Anthropic and Google read neighbours of one role as one turn. */
export function turnsOf<Part>(messages: { role: string; parts: Part[] }[]): { role: string; parts: Part[] }[] {
  const turns: { role: string; parts: Part[] }[] = [];
  for (const { role, parts } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.parts.push(...parts);
    else turns.push({ role, parts: [...parts] });
  }
  return turns;
}
