/** Installs the programs that the tests need, where they are missing. */
import { node } from "./lib/shell.mjs";
import { chromiumPath, codeServerCommand, helixFolder, postgresFolder } from "./lib/tools.mjs";

node("scripts/python-env.mjs");
codeServerCommand();
postgresFolder();
helixFolder();
chromiumPath();
