/** Writes the Python runner's protocol.py from the schemas and limits in src/protocol. */
import { writeFileSync } from "node:fs";
import { PROTOCOL_FILE, protocolSource } from "./lib/python-protocol.mjs";

writeFileSync(PROTOCOL_FILE, await protocolSource());
