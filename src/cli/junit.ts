/** A replay's results as JUnit XML, which CI services show. */
import { create } from "xmlbuilder";
import type { ReplayResult } from "../protocol/client/replay";
import { asText } from "../protocol/visible-text";
import { diffText, placeText, titleOf } from "../session/replay/report";

const seconds = (results: ReplayResult[]): number =>
  results.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;

export function junitOf(graph: string, results: ReplayResult[]): string {
  const counts = {
    name: graph,
    tests: results.length,
    failures: results.filter(({ difference }) => difference).length,
    errors: results.filter(({ problem }) => problem !== undefined).length,
    time: seconds(results),
  };
  const root = create("testsuites", { encoding: "UTF-8" }, {}, { invalidCharReplacement: "\uFFFD" }).att(counts);
  const suite = root.ele("testsuite", counts);
  for (const result of results) {
    const { difference, problem, file, notes } = result;
    const test = suite.ele("testcase", { name: titleOf(result), classname: graph, file, time: seconds([result]) });
    if (difference) {
      const message = asText(`${placeText(difference)}: ${difference.message}`);
      test.ele("failure", { type: difference.kind, message }, `${message}\n${asText(diffText(difference))}`);
    }
    if (problem !== undefined) test.ele("error", { message: asText(problem) }, asText(problem));
    if (notes) test.ele("system-out", notes.join("\n"));
  }
  return `${root.end({ pretty: true })}\n`;
}
