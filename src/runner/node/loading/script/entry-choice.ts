/** Without top-level `await`, a script often makes its graph at the top and sets up what the nodes use in `main`. */
import { type Choice, graphOfEntry, stepsOf, waysFrom } from "./choice";
import type { Facts, Step } from "./facts";
import { Plan } from "./plan";

export function choiceInEntry(facts: Facts, requested: string | undefined): Choice {
  const choice = graphOfEntry(facts, requested);
  if (choice.isInner) return choice;
  const plan = new Plan(facts, choice, new Set());
  const prepares = ({ writes, touches, isSetUp, effects }: Step): boolean =>
    !effects.includes("call") &&
    !effects.includes("close") &&
    (isSetUp || [...writes, ...touches].some((name) => plan.names.has(name) && !choice.roots.includes(name)));

  const firstCall = facts.blocks[0]!.find(
    (index) => plan.isAfterGraph(index) && facts.steps[index]!.effects.includes("call") && facts.steps[index]!.opens,
  );
  const way = waysFrom(facts, 0, []).find(
    (each) =>
      each[0]!.step === firstCall &&
      each.every(({ step }) => facts.steps[step]!.opens!.isDirect && facts.steps[step]!.effects.includes("call")) &&
      stepsOf(facts, each.at(-1)!.block).some(prepares),
  );
  return way && !plan.isAfterFirstCall(way[0]!.step) ? { ...choice, way } : choice;
}
