/** Without top-level `await`, a script often makes its graph at the top and sets up what the nodes use in `main`. */
import { type Choice, graphOfEntry, stepsOf, waysFrom } from "./choice";
import { type Facts, isMainWork, type Step } from "./facts";
import { Plan } from "./plan";

export function choiceInEntry(facts: Facts, requested: string | undefined): Choice {
  const choice = graphOfEntry(facts, requested);
  if (choice.isInner) return choice;
  const plan = new Plan(facts, choice, new Set());
  const prepares = ({ writes, touches, isSetUp, effects }: Step): boolean =>
    !effects.includes("call") &&
    !effects.includes("close") &&
    (isSetUp || [...writes, ...touches].some((name) => plan.names.has(name) && !choice.roots.includes(name)));

  // A graph that is exported is meant to work without what the main guard does.
  const isExported = choice.roots.some((root) => Object.values(facts.exports).includes(root));
  const leadsOn = (index: number): boolean => {
    const step = facts.steps[index]!;
    return step.isMainGuard ? !isExported : isMainWork(step) && step.opens?.isDirect === true;
  };

  const main = facts.blocks[0]!.find(
    (index) => plan.isAfterGraph(index) && facts.steps[index]!.opens && leadsOn(index),
  );
  if (main === undefined || plan.isAfterFirstCall(main)) return choice;
  // An import would do all that comes before the server listens.
  const { effects } = facts.steps[main]!;
  const onlyServes = effects.includes("serve") && !effects.includes("call");
  const way = waysFrom(facts, 0, []).find(
    (each) =>
      each[0]!.step === main &&
      each.every(({ step }) => leadsOn(step)) &&
      (onlyServes || stepsOf(facts, each.at(-1)!.block).some(prepares)),
  );
  return way ? { ...choice, way } : choice;
}
