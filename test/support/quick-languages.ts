/** Both languages at the least cost: Node's runner in process. For tests that need no environment or process of their own. */
import type { Client } from "./dap";
import { IN_PROCESS } from "./in-process";
import type { Language } from "./language";
import { PYTHON } from "./python";

export const QUICK_LANGUAGES: Language<Client>[] = [IN_PROCESS, PYTHON];
