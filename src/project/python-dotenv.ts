/** Reads an env file by python-dotenv's rules, which differ from dotenv's in comments, escapes and `${NAME}`. */

const NAME = /^[ \t]*(?:export[ \t]+)?'?(?<name>[^\s=#']+)'?[ \t]*=/;
const QUOTED = /[ \t]*(?<quote>['"])(?<quoted>(?:\\\k<quote>|(?!\k<quote>)[^])*)\k<quote>[ \t]*(?:#.*)?$/;
const BARE = /(?![ \t]*['"])(?<bare>.*)/;
const ASSIGNMENT = new RegExp(`${NAME.source}(?:${QUOTED.source}|${BARE.source})`, "gm");

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** `env` is read as each value is asked for, so that a line can use the ones above it. */
export function* pythonDotenv(text: string, env: NodeJS.ProcessEnv): Generator<[name: string, value: string]> {
  for (const match of text.replace(/\r\n?/g, "\n").matchAll(ASSIGNMENT)) {
    const { name = "", quote, quoted = "", bare = "" } = match.groups!;
    const escape = quote === '"' ? /\\([\\'"abfnrtv])/g : /\\([\\'])/g;
    const value = quote
      ? quoted.replace(escape, (_, character: string) => ESCAPES[character] ?? character)
      : bare.replace(/\s#.*/, "").trim();
    yield [
      name,
      value.replace(/\$\{([^}:]*)(?::-([^}]*))?\}/g, (_, used: string, fallback = "") => env[used] ?? fallback),
    ];
  }
}
