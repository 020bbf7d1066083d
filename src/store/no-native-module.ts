/** Takes the place of `better-sqlite3` in the bundle. `SqliteSaver` imports it, but is given an open database. */
export default undefined;
