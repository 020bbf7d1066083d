/** Installs the programs that the tests need, where they are missing. */
import { chromiumPath, codeServerCommand, postgresFolder } from "./lib/tools.mjs";
import { pythonInterpreter } from "./python-env.mjs";

pythonInterpreter();
codeServerCommand();
postgresFolder();
chromiumPath();
