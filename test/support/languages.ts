/** Both languages, with real runners. Fixtures are twins with the same export names. */
import type { Debugger } from "./dap";
import { FRESH_TYPESCRIPT, TYPESCRIPT, type Language } from "./language";
import { FRESH_PYTHON, PYTHON } from "./python";

export { attributesFor, debug, FIXTURES, type Language } from "./language";

export const LANGUAGES: Language[] = [TYPESCRIPT, PYTHON];
export const FRESH_LANGUAGES: Language<Debugger>[] = [FRESH_TYPESCRIPT, FRESH_PYTHON];
