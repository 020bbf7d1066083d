/** Installs the programs that the tests need, where they are missing. */
import { nodeServerPackages } from "./lib/node-server.mjs";
import { node } from "./lib/shell.mjs";
import { chromiumPath, codeServerCommand, helixFolder, postgresFolder } from "./lib/tools.mjs";
import { pythonInterpreter } from "./python-env.mjs";

node("scripts/python-env.mjs");
pythonInterpreter("server");
nodeServerPackages();
codeServerCommand();
postgresFolder();
helixFolder();
chromiumPath();
