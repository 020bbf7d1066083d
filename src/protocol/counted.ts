/** Numbers and amounts as every text writes them. */

/** `toLocaleString` makes one for each call, which shows in a long run. The first is slow, so a small number does without. */
let format: Intl.NumberFormat | undefined;

export function number(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 1000) return String(value);
  return (format ??= new Intl.NumberFormat("en")).format(value);
}

export function counted(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}
