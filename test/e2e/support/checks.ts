/** Checks of what is on the screen. Each waits until it holds. */
import type { Locator } from "playwright-core";
import { expect, vi } from "vitest";

export const TIMEOUT_MS = Number(process.env.E2E_TIMEOUT_MS ?? 45_000);

/** Playwright's own waits soon look only twice a second, which over all the tests adds up to most of a minute. */
const OFTEN = { interval: 70, timeout: TIMEOUT_MS };

export async function appears(locator: Locator) {
  await vi.waitFor(async () => expect(await locator.isVisible(), `${locator} is visible`).toBe(true), OFTEN);
}

export async function disappears(locator: Locator) {
  await vi.waitFor(async () => expect(await locator.isVisible(), `${locator} is visible`).toBe(false), OFTEN);
}

export async function click(locator: Locator) {
  await appears(locator);
  await locator.click();
}

/** Waits until the visible text of an element, with its white space collapsed, has each of the parts. */
export async function shows(locator: Locator, ...parts: (string | RegExp)[]) {
  const text = async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ");
  for (const part of parts) await expect.poll(text).toMatch(part);
}

export async function hasCount(locator: Locator, count: number) {
  await expect.poll(() => locator.count()).toBe(count);
}

export async function hasText(box: Locator, text: string) {
  await expect.poll(() => box.inputValue()).toBe(text);
}

/** The next key would go to it. */
export function isFocused(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) => element.matches(":focus") && document.hasFocus());
}

export async function hasFocus(locator: Locator) {
  await expect.poll(() => isFocused(locator), { message: `${locator} has the focus`, interval: 20 }).toBe(true);
}

/** All of it shows, with no scrolling. */
export async function isInView(locator: Locator) {
  const share = () =>
    locator.evaluate(
      (element) =>
        new Promise<number>((resolve) => {
          const observer = new IntersectionObserver(([{ intersectionRatio }]) => {
            observer.disconnect();
            resolve(intersectionRatio);
          });
          observer.observe(element);
        }),
    );
  await expect.poll(share, { message: `${locator} is in view` }).toBeGreaterThan(0.98);
}

/** Each starts where the one before it ends. */
export async function areStacked(cards: Locator) {
  const widestGap = () =>
    cards.evaluateAll((all) => {
      const boxes = all.map((card) => card.getBoundingClientRect());
      return Math.max(0, ...boxes.slice(1).map((box, index) => Math.abs(box.top - boxes[index].bottom)));
    });
  await expect.poll(widestGap, { message: "cards overlap, or lie apart" }).toBeLessThan(1.5);
}
