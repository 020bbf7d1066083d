/** What the stand-in model says. Like a real model, it knows only the messages that it is sent. */
import type { BaseMessage } from "@langchain/core/messages";

interface Call {
  name: string;
  args: Record<string, unknown>;
}

const NUMBER = String.raw`(-?\d+(?:\.\d+)?)`;
const MULTIPLY = new RegExp(String.raw`multiply ${NUMBER} (?:and|by|with) ${NUMBER}`, "i");
const ARITHMETIC = new RegExp(String.raw`${NUMBER} ?(plus|minus|times|divided by|[-+*/x×]) ?${NUMBER}`, "i");
const SYMBOLS: Record<string, string> = { plus: "+", minus: "-", times: "*", x: "*", "×": "*", "divided by": "/" };
const INTRODUCTION = /my name is (\p{L}+)/iu;

export function replyTo(messages: BaseMessage[], tools: string[]): { text?: string; calls?: Call[] } {
  const results = messages.slice(messages.findLastIndex((message) => message.type !== "tool") + 1);
  if (results.length > 0) {
    const lines = results.map((result) => `**${result.name}**: ${result.text}`);
    return { text: `Here is what the tools gave me, a stand-in model.\n\n${lines.join("\n\n")}` };
  }

  const said = messages.filter((message) => message.type === "human").map((message) => message.text);
  const question = said.at(-1) ?? "";
  const calls = callsFor(question).filter((call) => tools.includes(call.name));
  return calls.length > 0 ? { calls } : { text: smallTalk(question, said) };
}

function callsFor(question: string): Call[] {
  const calls: Call[] = [];
  if (/news|뉴스/i.test(question)) calls.push({ name: "search_news", args: { query: question } });
  const [, a, word = "", b] = ARITHMETIC.exec(question.replace(MULTIPLY, "$1 * $2")) ?? [];
  if (a && b) {
    const operator = SYMBOLS[word.toLowerCase()] ?? word;
    calls.push({ name: "calculator", args: { a: Number(a), operator, b: Number(b) } });
    if (operator === "*") calls.push({ name: "multiply", args: { a: Number(a), b: Number(b) } });
  }
  if (/\btime\b|몇 시/i.test(question)) calls.push({ name: "current_time", args: {} });
  return calls;
}

function smallTalk(question: string, said: string[]): string {
  const name = said.map((text) => INTRODUCTION.exec(text)?.[1]).findLast(Boolean);
  if (INTRODUCTION.test(question)) return `Nice to meet you, ${name}. I am a stand-in model.`;
  if (/my name/i.test(question)) return name ? `Your name is ${name}.` : "I do not know your name.";
  if (/^\s*(hello|hi|hey)\b/i.test(question)) {
    return "Hello! I am a rule-based stand-in for a model. Set `OPENAI_API_KEY` in `.env` to talk to a real one.";
  }
  return `I am a stand-in model and have no rule for that. I can see ${said.length} of your messages.`;
}
