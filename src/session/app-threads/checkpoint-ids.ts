/** Checkpoint ids are UUIDs of version 6: they start with their time, and savers sort by them. */
import { randomUUID } from "node:crypto";

/** The time counts in 100 ns from the start of the Gregorian calendar. */
const TICKS_PER_MS = 10_000n;
const MS_BEFORE_1970 = 12_219_292_800_000n;

function ticksOf(id: string): bigint {
  return BigInt(`0x${id.slice(0, 8)}${id.slice(9, 13)}${id.slice(15, 18)}`);
}

export function timeOf(id: string): string {
  return new Date(Number(ticksOf(id) / TICKS_PER_MS - MS_BEFORE_1970)).toISOString();
}

/** It sorts after `id` and before whatever the application writes next, even if this machine's clock is wrong. */
export function idAfter(id: string): string {
  const time = (ticksOf(id) + 1n).toString(16).padStart(15, "0");
  return `${time.slice(0, 8)}-${time.slice(8, 12)}-6${time.slice(12)}${randomUUID().slice(18)}`;
}
