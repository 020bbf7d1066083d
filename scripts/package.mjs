/** Installs what is missing, builds, and writes langgraph-debugger.vsix in the root. */
import { installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";
import { packVsix } from "./lib/vsix.mjs";

installPackages();
node("scripts/build.mjs");
await packVsix();
