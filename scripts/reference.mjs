/** Writes docs/reference from the operations table, the manifest and the command line's definitions. */
import { writeFileSync } from "node:fs";
import path from "node:path";
import { referencePages } from "./lib/reference/pages.mjs";
import { root } from "./lib/shell.mjs";

for (const [file, text] of Object.entries(await referencePages())) writeFileSync(path.join(root, file), text);
