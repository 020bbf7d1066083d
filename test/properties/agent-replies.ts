/** What the models of random programs answer. It follows from the request alone, so every run gets the same. */
import { createHash } from "node:crypto";
import type { Reply, Responder } from "../support/model-server";
import { partsOf, type Agent, type Call, type Program } from "./agent-programs";

/** Each reply is marked with its agent and round, as `[a2#1]`, and a summary keeps the marks. */
const MARK = /\[(a\d+)#(\d+)\]/g;
/** A task is marked with the call that gave it, as `{a0.1.2}`. */
const TASK = /\{[\w.]+\}/g;

export function responderFor(programs: Program[]): Responder {
  const attempts = new Map<string, number>();
  return (request) => {
    const [id, name, role] = request.model.split("-");
    const conversation = request.messages.map(({ content }) => JSON.stringify(content)).join();
    const marks = [...conversation.matchAll(MARK)];
    const tasks = [...new Set(conversation.match(TASK))].sort().join("");
    // In JavaScript a deep agent has its own model write the summary.
    if (!request.tools) return `So far: ${[...new Set(marks.map(([mark]) => mark))].join(" ")} ${tasks}`;

    const agent = partsOf(programs.find((program) => program.id === id)!.root).find(
      (part) => part.name === name,
    ) as Agent;
    const round = Math.max(-1, ...marks.flatMap(([, by, at]) => (by === name ? Number(at) : []))) + 1;
    const place = `${name}.${round}.${createHash("sha1").update(tasks).digest("hex").slice(0, 6)}`;
    if (round === agent.failsIn && role === "first") {
      const attempt = (attempts.get(id + place) ?? 0) + 1;
      attempts.set(id + place, attempt);
      const isRetried = agent.middleware.includes("modelRetry") && !agent.middleware.includes("fallback");
      if (!isRetried || attempt % 2 === 1) return { fault: 500 };
    }
    return replyOf(agent, round, place);
  };
}

function replyOf(agent: Agent, round: number, place: string): Reply {
  const text = `[${agent.name}#${round}] at ${place}`;
  const isLast = round >= agent.rounds.length;
  const calls =
    isLast && agent.structured === "tool"
      ? [{ name: "Verdict", args: { text } }]
      : agent.rounds[round]?.map((call, index) => callOf(agent, call, `${place}.${index}`));
  return {
    content: agent.structured === "provider" ? JSON.stringify({ text }) : text,
    reasoning: round % 2 === 0 ? `Thinking of ${place}` : undefined,
    toolCalls: calls?.map((call, index) => ({ ...call, id: `call_${place.replaceAll(".", "_")}_${index}` })),
  };
}

function callOf({ kind }: Agent, { tool, to, verdict }: Call, text: string): { name: string; args: object } {
  if (tool === "transfer") return { name: `transfer_to_${to}`, args: {} };
  if (tool === "plan") return { name: "write_todos", args: { todos: [{ content: text, status: "pending" }] } };
  if (tool === "note" && kind === "deep") return { name: "write_file", args: { file_path: `/${text}`, content: text } };
  if (tool === "delegate" && kind === "deep")
    return { name: "task", args: { subagent_type: to, description: `{${text}}` } };
  return { name: tool === "delegate" ? `to_${to}` : tool, args: { text, verdict } };
}
