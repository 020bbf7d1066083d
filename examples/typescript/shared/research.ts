/** The state, sources and nodes that the two retrieval graphs have in common. */
import { z } from "zod";

export const State = z.object({
  task: z.string().describe("The question to answer"),
  ids: z.array(z.string()).default([]).describe("The sources retrieved so far"),
  step: z.number().default(0).describe("How many retrievals have run"),
  budget: z.number().default(3).describe("How many retrievals may run"),
  answer: z.string().nullable().default(null),
});
export type State = z.infer<typeof State>;

/** Invented figures. The answer needs both. */
const REVENUE: Record<string, number> = { "report-2023": 120, "report-2024": 150 };

export function missingSources(state: State): string[] {
  return Object.keys(REVENUE).filter((id) => !state.ids.includes(id));
}

export function route(state: State) {
  if (state.step >= state.budget) return "budget spent";
  return missingSources(state).length > 0 ? "source missing" : "ready";
}

export const ROUTES = { "budget spent": "stop", "source missing": "retrieve", ready: "calculate" } as const;

export function calculate(state: State) {
  const missing = missingSources(state);
  if (missing.length > 0) throw new Error(`Cannot calculate without ${missing.join(" and ")}.`);
  const [before, after] = Object.values(REVENUE);
  const growth = ((after - before) / before) * 100;
  return { answer: `Revenue grew by ${growth}%, from ${before} to ${after}.` };
}

/** No answer is better than a made-up one. */
export function stop() {
  return { answer: null };
}
