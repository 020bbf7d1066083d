/** Stands in the bundle for what `SqliteSaver` imports but does not use here. */

/** For `better-sqlite3`, of which VS Code has no build. The saver is given an open database. */
export default undefined;

/** For `@langchain/core/load`, a megabyte that only the stock serialiser needs. The saver is given another. */
export const load = undefined;
