/** Keeps one test editor open until it is interrupted. End-to-end tests use it instead of starting their own. */
import { rmSync, writeFileSync } from "node:fs";
import { OPEN_EDITOR_FILE, startTestEditor } from "./lib/test-editor.mjs";

const { addresses, stop } = await startTestEditor({ linked: true });
writeFileSync(OPEN_EDITOR_FILE, JSON.stringify(addresses));
console.log(`The test editor is open (process ${process.pid}). Its workspace is ${addresses.workspace}.`);

await new Promise((resolve) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.once(signal, resolve)));
rmSync(OPEN_EDITOR_FILE);
await stop();
