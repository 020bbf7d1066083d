/** Which parts of a prompt a saved test lets differ. */
import { expect, it } from "vitest";
import { withMarks } from "../../src/session/calls/varying";

const GIVEN_ID = "0b9f6c1e-5a0d-4c57-9d53-0f6a3f1f7a11";
const marked = (text: string): string =>
  withMarks(`It is ${text}. Go on`, { times: [new Date("2031-03-04T14:20:57Z")], given: `"${GIVEN_ID}"` });

it.each([
  ...["2031-03-04", "2031-03-04T14:20:57.123Z", "2031-03-04 23:20:57.123456+09:00", "2031-03-03", "20310304"],
  ...["3/4/2031, 2:20:57 PM", "04.03.2031", "Tuesday, March 4, 2031", "4th of March 2031", "March 2031", "Tuesday"],
  ...["Tue Mar 04 2031 14:20:57 GMT+0000 (Coordinated Universal Time)", "Tue, 04 Mar 2031 14:20:57 GMT"],
  ...["Tue Mar  4 14:20:57 2031", "March 04, 2031 at 02:20 PM", "14:20", "2031", "1930400457123"],
  ...["7c9e6679-7425-40de-944b-e07fc1f90ae7", "7c9e6679742540de944be07fc1f90ae7"],
])("%s may differ", (text) => {
  expect(marked(text)).toBe("It is <<varies>>. Go on");
});

it.each(["2031-01-15", "March 20, 2031", "2024", "Friday", "09:00", "1234567890", "3.4", GIVEN_ID])(
  "%s may not",
  (text) => expect(marked(text)).toBe(`It is ${text}. Go on`),
);
