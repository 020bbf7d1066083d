/** The benchmark's figures, printed as Markdown for docs/speed.md. */
import { afterAll } from "vitest";

const number = (value: number, decimals: number) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

export const whole = (value: number): string => number(value, 0);
export const ms = (value: number): string => `${number(value, value < 100 ? 1 : 0)} ms`;
export const mb = (value: number): string => `${number(value, value < 1 ? 2 : value < 100 ? 1 : 0)} MB`;
export const times = (value: number): string => `${number(value, value < 10 ? 2 : 1)}×`;

type Unit = (value: number) => string;

/** A figure with its target. A miss is marked, and fails nothing. */
function judged(figure: string, target: string, holds: boolean): string {
  return `${figure} (${target.replace(/\.0+(?!\d)/, "")}${holds ? "" : ", **missed**"})`;
}

export const atMost = (unit: Unit, value: number, target: number): string =>
  judged(unit(value), `≤ ${unit(target)}`, value <= target);

export const atLeast = (unit: Unit, value: number, target: number): string =>
  judged(unit(value), `≥ ${unit(target)}`, value >= target);

/** Gives a function that adds a row. The table is printed when the file's measures are done, if it has any. */
export function table(...heads: string[]): (...cells: string[]) => void {
  const rows: string[][] = [];
  afterAll(() => {
    if (rows.length === 0) return;
    const widths = heads.map((head, at) => Math.max(head.length, ...rows.map((row) => row[at]!.length)));
    const lines = [heads, widths.map((width) => "-".repeat(width)), ...rows].map(
      (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at]!)).join(" | ")} |\n`,
    );
    process.stdout.write(`\n${lines.join("")}\n`);
  });
  return (...cells) => void rows.push(cells);
}
