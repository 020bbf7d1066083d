/** What differs between two runs of the same code in a prompt: the date and time of the run, fresh ids, stack traces. */

const MARK = "<<varies>>";

const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");

const shortOrLong = (names: string[]): string =>
  `(?:${names.map((name) => (name.length > 3 ? `${name.slice(0, 3)}(?:${name.slice(3)})?` : name)).join("|")})`;
const MONTH = shortOrLong(MONTHS);
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const ZONE = String.raw`(?:Z| ?(?:UTC|GMT|[A-Z]{1,2}[SD]?T\b))?(?: ?[+-]\d\d:?\d\d)?(?: \([A-Za-z ]+ Time\))?`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:[ ${"\u202f"}]?[AaPp][Mm]\b)?${ZONE}`;
const DATE = [
  String.raw`\d{4}[-/.년年] ?\d\d?[-/.월月] ?\d\d?`,
  String.raw`\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?`,
  String.raw`(?:${DAY}[ -](?:of )?)?${MONTH},?[ -]\d{4}`,
  String.raw`${MONTH} +${DAY}\b(?:,? \d{4})?`,
  String.raw`${DAY} ${MONTH}\b`,
].join("|");
const UUID = String.raw`[\da-fA-F]{8}(?:-?[\da-fA-F]{4}){3}-?[\da-fA-F]{12}`;
const MOMENT = [
  String.raw`(?:${shortOrLong(WEEKDAYS)},? )?(?:${DATE})(?:(?:T|,? | at )${TIME}(?: \d{4}\b)?)?`,
  TIME,
  String.raw`(?:${WEEKDAYS.join("|")}|20\d\d(?:\d{4})?|1\d{9}(?:\d{3}|\.\d+)?)\b`,
].join("|");
const TRACE = String.raw`(?:\n {4}at .+)+| at 0x[\da-fA-F]+`;

/** For a saved test, which has to find the same places. */
export const VARYING = { mark: MARK, id: UUID, pattern: String.raw`(${MARK}|${TRACE}|${UUID}|\b(?:${MOMENT}))` };

const DAY_MS = 86_400_000;
/** Every time zone is a multiple of this from UTC. */
const ZONE_STEP_MINUTES = 15;
const SAME_TIME_MINUTES = 3;

export interface Occasion {
  /** From when to when the step ran. */
  times: Date[];
  /** All that the step was given. An id that is in it is the user's data. */
  given: string;
}

/** Another date stays, as it is a part of the prompt like any other. */
export function withMarks(text: string, { times, given }: Occasion): string {
  const varies = (found: string): boolean => {
    if (new RegExp(`^${UUID}$`).test(found)) return !given.includes(found);
    return new RegExp(`^(?:${TRACE})$`).test(found) || times.some((time) => tellsOf(found, time));
  };
  return text.replace(new RegExp(VARYING.pattern, "g"), (found) => (varies(found) ? MARK : found));
}

function tellsOf(moment: string, time: Date): boolean {
  if (/^1\d{9}/.test(moment)) return Math.abs(Number(moment.slice(0, 10)) * 1000 - time.getTime()) < DAY_MS;
  const date = moment.replace(new RegExp(TIME), " ").replace(/^(20\d\d)(\d\d)(\d\d)$/, "$1 $2 $3");
  const parts = (date.match(/\d+|[A-Z][a-z]{2}/g) ?? []).map((part) => part.replace(/^0/, ""));
  if (parts.length === 0) return isClockOf(moment, time);
  // The graph's time zone is unknown, and its prompt may speak of yesterday or tomorrow.
  return [-DAY_MS, 0, DAY_MS].some((shift) => {
    const own = partsOf(new Date(time.getTime() + shift));
    return parts.every((part) => own.includes(part) && own.splice(own.indexOf(part), 1));
  });
}

/** A round time, as in opening hours, counts only if it was about that time. Any other may be from the graph's start. */
function isClockOf(clock: string, time: Date): boolean {
  const isRound = /^\d+:(00|15|30|45)(?!:(?!00))/.test(clock);
  return !isRound || time.getUTCMinutes() % ZONE_STEP_MINUTES < SAME_TIME_MINUTES;
}

function partsOf(day: Date): string[] {
  const names = [WEEKDAYS[day.getUTCDay()]!, MONTHS[day.getUTCMonth()]!].map((name) => name.slice(0, 3));
  const numbers = [day.getUTCFullYear(), day.getUTCFullYear() % 100, day.getUTCMonth() + 1, day.getUTCDate()];
  return [...names, ...numbers.map(String)];
}
