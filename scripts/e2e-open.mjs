/** Keeps one test editor open until it is interrupted. End-to-end tests use it instead of starting their own. */
import { rmSync, writeFileSync } from "node:fs";
import { OPEN_EDITOR_FILE, startTestEditors } from "./lib/test-editor.mjs";

const { addresses, stop } = await startTestEditors(1, { linked: true });
writeFileSync(OPEN_EDITOR_FILE, JSON.stringify(addresses));
console.log(`The test editor is open (process ${process.pid}). Its workspace is ${addresses[0].workspace}.`);

await new Promise((resolve) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.once(signal, resolve)));
rmSync(OPEN_EDITOR_FILE);
await stop();
