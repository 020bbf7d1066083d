/** Puts the names of months and weekdays into English, in which dates are recognised. */

const LANGUAGES = "de fr es it pt nl sv da nb fi pl cs tr ru uk ja ko zh".split(" ");
/** Months change their form beside a day in some languages. */
const FORMATS = [{ month: "long" }, { month: "long", day: "numeric" }, { weekday: "long" }] as const;

let known: { pattern: RegExp; english: Map<string, string> } | undefined;

function learn(): NonNullable<typeof known> {
  const english = new Map<string, string>();
  // The first twelve of these fall in each month, and on each weekday.
  const days = Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2001, month, 1)));
  for (const format of FORMATS) {
    const namesIn = (language: string): string[] => {
      const writer = new Intl.DateTimeFormat(language, { ...format, timeZone: "UTC" });
      return days.map((day) => writer.formatToParts(day).find(({ type }) => /month|weekday/.test(type))!.value);
    };
    const own = namesIn("en");
    for (const names of LANGUAGES.map(namesIn))
      names.forEach((name, at) => /\d/.test(name) || english.set(name.toLowerCase(), own[at]!));
  }
  const names = [...english.keys()].sort((a, b) => b.length - a.length).join("|");
  const letter = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}]`;
  return { english, pattern: new RegExp(`(?<!${letter})(?:${names})(?!${letter})`, "giu") };
}

export function inEnglish(text: string): string {
  const { pattern, english } = (known ??= learn());
  return text.replace(pattern, (name) => english.get(name.toLowerCase()) ?? name);
}
