/** What counts as a credential, by a setting's name and by the look of its value. No other file decides that. */

export type Kind = "credential" | "plain" | "unknown";

function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|")})`;
}

/** Names are matched in the form that `snakeCase` gives. */
function endingIn(pattern: string): RegExp {
  return new RegExp(`(?:^|_)${pattern}(?:_\\d+)?$`);
}

/** A last word that says what kind of value it is, as in `MODEL` and `TOKEN_URL`. */
const DESCRIBES = endingIn(
  `${anyOf(`
    model deployment provider engine name id type mode version region location zone level env environment stage
    project index collection table bucket namespace database db schema user username email locale language lang
    timezone tz format encoding path dir directory folder file root home sock host hostname port domain url uri
    endpoint base origin proxy size length limit count timeout ttl temperature enabled prefix method scope
    algorithm prompt sha commit branch accept user_agent`)}s?`,
);
/** After a word such as `secret`, only these mean that the value is not that secret. */
const DESCRIBES_SECRET = endingIn(
  anyOf("name type path file dir url uri endpoint length size ttl version region prefix header algorithm arn"),
);
const SECRET_WORD = new RegExp(
  `${anyOf("secrets?(?![a-z]) password passwd passphrase credential authorization")}|` +
    `${anyOf("api access private")}_?key|_pwd$`,
);
const SECRET_ENDING = endingIn(anyOf("headers cookies? bearer jwt access_key_id webhook(?:_url)?"));
/** These are often credentials, and often not: `openai_key` and `sort_key`, `hf_token` and `eos_token`. */
const DOUBTFUL_ENDING = endingIn(anyOf("keys? [a-z]*tokens? auth pass pat sig signature"));
const SURELY_SECRET = endingIn(
  anyOf(`
    (?:session|subscription|license|signing|encryption|master|service|app|auth|client|account|admin|role)_key
    (?:access|refresh|auth|api|bearer|session|id|bot|user)_?token token (?:db|smtp|mail|redis|admin|user)_pass`),
);
const HARMLESS = endingIn(
  `${anyOf(`
    sort partition primary foreign range hash row cache idempotency group routing lookup index object s3 state
    input output messages? memory history text content metadata project public publishable
    stop eos bos pad unk sep cls mask start end special page next continuation max min per`)}_(?:key|token)s?`,
);

/** Where a text that is no secret as a whole has one in it. The first group is that secret. */
const EMBEDDED = [
  /:\/\/[^\s/:@]*:([^\s/]+)@/g,
  /[?&](?:[\w-]{0,30}(?:api[_-]?key|token|secret|password|signature)|key|sig)=([^\s&#"'\\]+)/gi,
  /(?:^|[;\s])(?:password|pwd|accountkey|sharedaccesskey)=([^\s;"']+)/gi,
  /\b(?:Bearer|Basic) ((?=[\w.~+/-]{0,64}[\d=])[\w.~+/=-]{8,})/g,
  /\b((?:sk-|gsk_|hf_|lsv2_|tvly-|gh[opsu]_|github_pat_|xox[abp]-|AIza|AKIA)(?=[\w-]{0,64}[A-Z\d])[\w-]{16,})/g,
  /\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----\s*([^-]+?)\s*-----END/g,
];

const FLAG_OR_NUMBER = /^(true|false|none|null|-?\d{1,7}(\.\d+)?)$/i;
const FILE = /^(\.{0,2}\/|~\/|[a-z]:[\\/]).*\.\w{2,5}$/i;
const ORDINARY_WORDS = /^([a-z]{1,12}([_ ][a-z]{1,12})*|<.*>|\[.*\])$/;

export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3_$2$4")
    .replace(/[^\p{L}\d]+/gu, "_")
    .toLowerCase();
}

/** By its name. The value, where it is a text or a number, settles a doubtful name. */
export function kindOf(name: string, value?: unknown): Kind {
  const words = snakeCase(name);
  const text = typeof value === "string" || typeof value === "number" ? String(value) : undefined;
  if (typeof value === "boolean" || text === "" || /^(true|false)$/i.test(text ?? "")) return "plain";
  if (SECRET_ENDING.test(words)) return "credential";
  if (FILE.test(text ?? "")) return "plain";
  if (SECRET_WORD.test(words)) return DESCRIBES_SECRET.test(words) ? "plain" : "credential";
  if (DESCRIBES.test(words) || HARMLESS.test(words) || FLAG_OR_NUMBER.test(text ?? "")) return "plain";
  if (SURELY_SECRET.test(words)) return "credential";
  if (!DOUBTFUL_ENDING.test(words)) return "unknown";
  return ORDINARY_WORDS.test(text ?? "") ? "unknown" : "credential";
}

/** In the environment, unlike in a turn's settings, a long random text is more often a key than an id. */
export function kindOfVariable(name: string, value: string): Kind {
  const kind = kindOf(name, value);
  const pastTheHost = /^https?:\/\/([^/@:]*@)?[^/]*(.*)/.exec(value)?.slice(1).join("");
  const mayBeKey = pastTheHost ?? (kind === "unknown" && !/\s|^[/~.]|^[a-z]:\\/i.test(value) ? value : "");
  const isRandom = mayBeKey.match(/[a-z\d]{20,}/gi)?.some((run) => /\d/.test(run) && /\D/.test(run));
  return isRandom ? "credential" : kind;
}

/** The words that may follow the name of what is asked for, as in "your token for GitHub". */
const ASKED_FOR = new RegExp(
  `(?:^|_)${anyOf("(?:api|access|secret)?key (?:api|access|auth)?token secret password passwd passphrase passcode pin credentials?")}` +
    `(?:(?:_\\d+)?$|_${anyOf("for of from to here now below again please and or if is was not value missing required id")}(?:_|$))`,
);
const ASKS = /[:>=?]\s*$|\b(enter|paste|type|provide|input|give|set)\b/i;
/** These want a choice or a key press, whatever they mention. */
const ASKS_TO_CHOOSE = /\b(y|yes)\s*(\/|or)\s*(n|no)\b|^\W*(press|hit|which|approve|allow)\b|\bany key\b/i;
const LONGEST_ASKING_LINE = 160;
const SAYS_NOTHING = new RegExp(
  `^${anyOf("please enter paste type input the a an your here api access auth key token secret password passphrase pin")}?$`,
);

/** Whether a prompt names a key, a token, a password or a secret as the thing that it wants. */
export function asksForSecret(prompt: string): boolean {
  const line = prompt.split("\n").findLast((part) => /\p{L}/u.test(part)) ?? "";
  const words = snakeCase(line.replace(/\(.*?\)|\[.*?\]/g, " ")).replace(/^_|_$/g, "");
  if (/input is (masked|hidden)/.test(line)) return true;
  if (line.length > LONGEST_ASKING_LINE || ASKS_TO_CHOOSE.test(line) || HARMLESS.test(words)) return false;
  if (variableIn(line) !== undefined) return true;
  return ASKED_FOR.test(words) && (ASKS.test(prompt) || words.split("_").length <= 3);
}

/** The credential's variable that a prompt names, such as `OPENAI_API_KEY`. */
export function variableIn(prompt: string): string | undefined {
  return prompt.match(/\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g)?.find((name) => kindOf(name) === "credential");
}

/** A prompt such as "Enter your password" does not say whose. */
export function isAnonymous(prompt: string): boolean {
  return snakeCase(prompt)
    .split("_")
    .every((word) => SAYS_NOTHING.test(word));
}

export function credentialsIn(text: string): string[] {
  const found: string[] = [];
  replaceCredentialsIn(text, (credential) => (found.push(credential), credential));
  return found;
}

/** Those that their form gives away, such as a URL's password. */
export function replaceCredentialsIn(text: string, replace: (credential: string) => string): string {
  const replaceGroup = (match: string, credential: string): string => {
    if (/^(\$?\{.*\}|<.*>|\[.*\]|\*+)$/.test(credential)) return match;
    const at = match.lastIndexOf(credential);
    return match.slice(0, at) + replace(credential) + match.slice(at + credential.length);
  };
  return EMBEDDED.reduce((rest, pattern) => rest.replace(pattern, replaceGroup), text);
}
