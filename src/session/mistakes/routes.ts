/** What is wrong with where a `goto`, a router or a `Send` leads. */
import type { GraphError, GraphShape } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import type { FaultyRouter } from "../../protocol/runner/events";
import type { LiveTask } from "../run/loop";
import { nodeOf } from "../shapes";
import type { Author } from "./authors";
import { mentionOf } from "./lines";
import { didYouMean, listed, nameOf, oneLine, quoted, type Found } from "./wording";

const GOTO = /\bgoto\b/;
const NO_ANSWER = /^(None|undefined|null)$/;
const MOST_STRAYS = 5;

function targetsIn({ nodes }: GraphShape): string[] {
  const handlers = nodes.map(({ errorHandler }) => errorHandler);
  return nodes.map(({ name }) => name).filter((name) => name !== START && !handlers.includes(name));
}

function outcomeOf(hasFailed: boolean | undefined): string {
  return hasFailed ? "" : ", so LangGraph ignored it";
}

/** `author` returned the `goto`. It is `live` itself, or a node of the subgraph that `live` runs. */
export function unknownTargets(live: LiveTask, author: Author, goto: string[]): Found[] {
  const { shape } = live.loop;
  const graph = author.live === live ? "the graph" : "the parent graph";
  const strays = goto.filter((name) => name === START || !nodeOf(shape, name));
  return strays.slice(0, MOST_STRAYS).map((name) => {
    const advice = didYouMean(name, targetsIn(shape)) ?? `Its nodes are ${listed(targetsIn(shape))}.`;
    return {
      kind: "unknown-node",
      node: author.live.task.name,
      message: `${author.name} sent the run to ${quoted(name)}, which is no node of ${graph}${outcomeOf(live.task.status !== "done")}. ${advice}`,
      source: author.lineOf(mentionOf(name), GOTO),
    };
  });
}

export function gotoAndEdge(live: LiveTask, author: Author, goto: string[]): Found[] {
  const { loop, task } = live;
  // A deferred node is there to follow whatever else has been started.
  const isMeantToFollow = (target: string): boolean => !!nodeOf(loop.shape, target)?.deferred && !goto.includes(END);
  const others = loop.shape.edges
    .filter(({ source, conditional }) => source === task.name && !conditional)
    .map(({ target }) => target)
    .filter((target) => target !== END && !goto.includes(target) && !isMeantToFollow(target));
  if (others.length === 0) return [];
  const message =
    `${author.name} returned a goto to ${listed(goto)}, but a goto does not replace the edge from ${nameOf(live)}, so the run goes on to ${listed(others)} as well. ` +
    "Remove the edge, and return a goto on every path.";
  return [{ kind: "goto-and-edge", node: task.name, message, source: author.lineOf(mentionOf(goto[0]!), GOTO) }];
}

export function strayAnswers(live: LiveTask, { name, source, strays = [], choices, hasFailed }: FaultyRouter): Found[] {
  const { loop, task } = live;
  const targets = choices ?? targetsIn(loop.shape);
  const place = task.name === START ? "at the start" : `after ${nameOf(live)}`;
  const router = `The router ${name ? `${name} ` : ""}${place}`;
  return strays.slice(0, MOST_STRAYS).map((answer) => {
    const isNone = NO_ANSWER.test(answer);
    const wrong = `${isNone ? answer : quoted(answer)}, which is ${choices ? "not among its targets" : "no node of the graph"}`;
    const advice = isNone
      ? "Return one of them on every path."
      : (didYouMean(answer, targets) ?? `Return one of them${choices ? ", or add this answer to its path map" : ""}.`);
    return {
      kind: "unknown-node",
      node: task.name === START ? undefined : task.name,
      message: `${router} answered ${wrong}${outcomeOf(hasFailed)}. It can answer ${listed(targets)}. ${advice}`,
      source: source ?? nodeOf(loop.shape, task.name)?.source,
    };
  });
}

/** LangGraph runs a router as part of its node's task, and says nothing of it in the error. */
export function asRouters(error: GraphError, { loop }: LiveTask, router: FaultyRouter): GraphError {
  const { name, source, strays: [answer] = [], choices } = router;
  if (answer === undefined) return { ...error, source: error.source ?? source, router: { name } };
  const targets = choices ?? targetsIn(loop.shape);
  return { ...error, source: source ?? error.source, router: { name, answer: oneLine(answer), targets } };
}
