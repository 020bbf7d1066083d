/** What differs between two runs of the same code in a prompt: the date and time of the run, fresh ids, stack traces. */

const MARK = "<<varies>>";

export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");

const shortOrLong = (names: string[]): string =>
  `(?:${names.map((name) => (name.length > 3 ? `${name.slice(0, 3)}(?:${name.slice(3)})?` : name)).join("|")})`;
const MONTH = shortOrLong(MONTHS);
const DAY = String.raw`\d\d?(?:st|nd|rd|th|er)?`;
const ZONE = String.raw`(?:Z| ?(?:(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|[A-Z]{1,2}[SD]?T\b))?(?: ?[+-]\d\d:?\d\d)?(?: \([A-Za-z ]+ Time\))?`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:[ ${"\u202f"}]?[AaPp][Mm]\b)?${ZONE}`;
const DATE = [
  String.raw`\d{4}[-/.년年] ?\d\d?[-/.월月] ?\d\d?`,
  String.raw`20\d\d-[01]\d(?![-\d])`,
  String.raw`\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?`,
  String.raw`(?:${DAY}\.?[ -](?:of |de )?)?${MONTH},?[ -](?:de )?\d{4}`,
  String.raw`${MONTH} +${DAY}\b(?:,? \d{4})?`,
  String.raw`${DAY}\.? (?:de )?${MONTH}\b`,
].join("|");
/** Without dashes, only its version and variant tell it from a digest. */
const UUID = [
  String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`,
  String.raw`(?<![\da-f])[\da-f]{12}[1467][\da-f]{3}[89ab][\da-f]{15}(?![\da-f])`,
].join("|");
const MOMENT = [
  String.raw`(?:${shortOrLong(WEEKDAYS)},? )?(?:${DATE})(?:(?:T|_|,? | at )${TIME}(?: \d{4}\b)?)?`,
  TIME,
  // In a file's name, and in Python's `repr`.
  String.raw`20\d{6}[-_T]?\d{4}(?:\d\d)?Z?(?!\d)`,
  String.raw`date(?:time)?\(20\d\d(?:, \d+){2,6}`,
  String.raw`(?:${WEEKDAYS.join("|")}|20\d\d(?:\d{4})?|1\d{9}(?:\d{3}){0,3}(?:\.\d+)?)\b`,
].join("|");
const TRACE = String.raw`(?:\n {4}at .+)+| at 0x[\da-fA-F]+`;

/** For a saved test, which has to find the same places. */
export const VARYING = {
  mark: MARK,
  pattern: String.raw`(${MARK}|${TRACE}|${UUID}|(?:\b|(?<=_))(?:${MOMENT}))`,
};
const ANY_VARYING = new RegExp(VARYING.pattern, "g");
const [WHOLE_ID, ANY_ID] = [new RegExp(`^(?:${UUID})$`), new RegExp(UUID, "g")];
const WHOLE_TRACE = new RegExp(`^(?:${TRACE})$`);
const CLOCK = new RegExp(TIME);

/** What may vary is at the odd places. */
export function splitAtVarying(text: string): string[] {
  return text.split(ANY_VARYING);
}

export function varyingIn(text: string): string[] {
  return text.match(ANY_VARYING) ?? [];
}

export const isId = (part: string): boolean => WHOLE_ID.test(part);
export const isTrace = (part: string): boolean => WHOLE_TRACE.test(part);

export function mapIds(text: string, map: (id: string) => string): string {
  return text.replace(ANY_ID, map);
}

type Moment = [text: string, timesOfItsRun: Date[]];

export const isClock = (part: string): boolean => CLOCK.exec(part)?.[0] === part;

/** Each tells the date or time of its own run. Only the second run's times are known from its start. */
export function areSameMoment(...both: [Moment, Moment]): boolean {
  const clocks = both.map(([text]) => CLOCK.exec(text)?.[0]);
  const hasSameClock = clocks[0]?.slice(0, 5) === clocks[1]?.slice(0, 5);
  const [now, runsAt] = both[1];
  if (isClock(now) && !runsAt.some((time) => hasMinuteOf(now, time))) return false;
  if (EPOCH.test(now) && !areAsFarAhead(...both)) return false;
  return both.every(([text, times], side) =>
    times.some((time) => tellsOf(text, time) && (hasSameClock || isClockOf(clocks[side] ?? "", time))),
  );
}

function hasMinuteOf(clock: string, time: Date): boolean {
  const apart = (Number(/:(\d\d)/.exec(clock)![1]) - time.getUTCMinutes() + 60 + 1) % ZONE_STEP_MINUTES;
  return apart < SAME_TIME_MINUTES;
}

/** Of two times since 1970, as of an expiry. One in the past may be that of the process's start. */
function areAsFarAhead(...both: [Moment, Moment]): boolean {
  const slack = SAME_TIME_MINUTES * 60_000;
  const [old = [], now = []] = both.map(([text, times]) => times.map((time) => epochOf(text) - time.getTime()));
  const areAlike = (first: number, second: number): boolean =>
    Math.max(first, second) < slack || (Math.abs(first - second) + slack) % DAY_MS < 2 * slack;
  return old.some((first) => now.some((second) => areAlike(first, second)));
}

const EPOCH = /^1\d{9}/;
const epochOf = (text: string): number => Number(text.slice(0, 10)) * 1000;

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
    if (isId(found)) return !given.includes(found);
    return isTrace(found) || times.some((time) => tellsOf(found, time));
  };
  return text.replace(ANY_VARYING, (found) => (varies(found) ? MARK : found));
}

function tellsOf(moment: string, time: Date): boolean {
  if (EPOCH.test(moment)) return Math.abs(epochOf(moment) - time.getTime()) < 2 * DAY_MS;
  const date = moment
    .replace(CLOCK, " ")
    .replace(/^(20\d\d)(\d\d)(\d\d).*/, "$1 $2 $3")
    .replace(/^date(?:time)?\((\d+, \d+, \d+).*/, "$1");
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
