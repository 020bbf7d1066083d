/** Checks of what is on the screen. Each waits until it holds. */
import { setTimeout as delay } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { expect } from "vitest";

export const TIMEOUT_MS = Number(process.env.E2E_TIMEOUT_MS ?? 45_000);

/**
 * Playwright's own waits soon look only twice a second, which over all the tests adds up to most of a minute. A look into a
 * webview takes time from what it waits for, though, so a long wait looks less often.
 */
async function eventually(check: () => Promise<void>) {
  for (const since = Date.now(); ; await delay(Math.min(50 + (Date.now() - since) / 5, 250))) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() - since > TIMEOUT_MS) throw failure;
    }
  }
}

export async function appears(locator: Locator) {
  await eventually(async () => expect(await locator.isVisible(), `${locator} is visible`).toBe(true));
}

/** For what is there only for a moment. */
export async function flashes(locator: Locator) {
  await expect.poll(() => locator.isVisible(), { message: `${locator} is visible` }).toBe(true);
}

export async function disappears(locator: Locator) {
  await eventually(async () => expect(await locator.isVisible(), `${locator} is visible`).toBe(false));
}

export async function click(locator: Locator) {
  await appears(locator);
  await locator.click();
}

/** Waits until the visible text of an element, with its white space collapsed, has each of the parts. */
export async function shows(locator: Locator, ...parts: (string | RegExp)[]) {
  const missing = [...parts];
  await eventually(async () => {
    const text = (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ");
    for (; missing.length > 0; missing.shift()) expect(text).toMatch(missing[0]);
  });
}

export async function hasCount(locator: Locator, count: number) {
  await eventually(async () => expect(await locator.count(), `the count of ${locator}`).toBe(count));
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
